"""Linear classifiers, trained by minibatch stochastic gradient descent (SGD)."""

import numpy as np

from cs231n_lib.progress import print_progress


class LinearClassifier:
    """Scores a row x as x W, with W of shape (D, C). A subclass supplies the loss.

    There is no separate bias: append a column of ones to the data, and the last row of W plays that part.
    """

    W: np.ndarray

    def __init__(self) -> None:
        self.W = None  # type: ignore[assignment]  # its shape is known only when `train` sees the data

    def train(
        self,
        X: np.ndarray,
        y: np.ndarray,
        learning_rate: float = 1e-3,
        reg: float = 1e-5,
        num_iters: int = 100,
        batch_size: int = 200,
        verbose: bool = False,
    ) -> list[float]:
        """Improve self.W by num_iters steps of SGD. A second call carries on from where the first stopped.

        Each step draws a new random minibatch of batch_size examples from all N, with or without replacement,
        calls self.loss once on it, and moves self.W by learning_rate times the gradient, downhill.
        Draw with np.random's functions, so that np.random.seed makes a run repeatable.

        Args:
            X: examples, (N, D), with N at least batch_size.
            y: labels, (N,), integers from 0 to C - 1.
            reg: passed on to self.loss.
            verbose: if true, call print_progress at each step. What you print is not checked.

        Returns:
            loss_history: a list of the num_iters losses that self.loss returned.
        """
        if self.W is None:
            # With float32 data, float32 weights spare NumPy from converting every minibatch.
            dtype = np.result_type(X, np.float32)
            self.W = (0.001 * np.random.randn(X.shape[1], int(np.max(y)) + 1)).astype(dtype)

        ### BEGIN SOLUTION
        loss_history = []
        for step in range(num_iters):
            batch = np.random.choice(len(X), batch_size)
            loss, dW = self.loss(X[batch], y[batch], reg)
            self.W -= learning_rate * dW
            loss_history.append(loss)
            if verbose:
                print_progress(step, num_iters, loss)
        return loss_history
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return, for each row of X, (N, D), the class with the highest score: shape (N,). Use no loop."""
        ### BEGIN SOLUTION
        return np.argmax(X @ self.W, axis=1)
        ### END SOLUTION

    def loss(self, X_batch: np.ndarray, y_batch: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
        """Return the loss on a minibatch, regularisation included, and its gradient dW."""
        raise TypeError("A plain LinearClassifier has no loss: use LinearSVM or Softmax.")


# Each subclass imports its loss only when called, so that a syntax error in one loss spares the other.


class LinearSVM(LinearClassifier):
    """A linear classifier with the hinge loss."""

    def loss(self, X_batch: np.ndarray, y_batch: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
        from cs231n_lib.classifiers.linear_svm import svm_loss_vectorized

        return svm_loss_vectorized(self.W, X_batch, y_batch, reg)


class Softmax(LinearClassifier):
    """A linear classifier with the cross-entropy loss."""

    def loss(self, X_batch: np.ndarray, y_batch: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
        from cs231n_lib.classifiers.softmax import softmax_loss_vectorized

        return softmax_loss_vectorized(self.W, X_batch, y_batch, reg)
