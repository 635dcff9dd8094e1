"""A network with one hidden layer, its backward pass written out by hand."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cs231n_lib.progress import print_progress


class TwoLayerNet:
    """Scores the rows of X as max(0, X W1 + b1) W2 + b2.

    self.params holds W1, (D, H); b1, (H,); W2, (H, C); and b2, (C,). Weights start as Gaussian noise with
    standard deviation std, and biases as zeros. Check gradients in float64; float32 trains faster.
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        output_size: int,
        std: float = 1e-4,
        dtype: DTypeLike = np.float64,
    ) -> None:
        self.params: dict[str, np.ndarray] = {
            "W1": (std * np.random.randn(input_size, hidden_size)).astype(dtype),
            "b1": np.zeros(hidden_size, dtype),
            "W2": (std * np.random.randn(hidden_size, output_size)).astype(dtype),
            "b2": np.zeros(output_size, dtype),
        }

    def loss(self, X: np.ndarray, y: np.ndarray | None = None, reg: float = 0.0) -> Any:
        """Compute the scores or, given labels, the loss and its gradients. Use no loop over an array.

        The loss is the mean softmax loss of the scores plus reg * (the sum of the squares of W1 and of W2),
        with no factor of 1/2. Biases are not regularised. At exactly zero, the ReLU may have slope 0 or 1.
        The result must stay right for large scores: one example's may all be near 1000 and another's near 0,
        and a wrong class may be 700 or so behind the rest.

        Args:
            X: examples, (N, D).
            y: None, or labels, (N,), integers from 0 to C - 1.
            reg: the strength of the regularisation, 0 or more.

        Returns:
            If y is None, the scores, (N, C), before any softmax. Otherwise a tuple of
            loss: one number.
            grads: a dict with the keys of self.params, each the gradient with respect to that parameter.
        """
        W1, b1, W2, b2 = (self.params[name] for name in ("W1", "b1", "W2", "b2"))

        ### BEGIN SOLUTION
        hidden = np.maximum(0, X @ W1 + b1)
        scores = hidden @ W2 + b2
        if y is None:
            return scores

        N = len(X)
        rows = np.arange(N)
        shifted = scores - np.max(scores, axis=1, keepdims=True)
        log_probs = shifted - np.log(np.sum(np.exp(shifted), axis=1, keepdims=True))
        loss = -np.mean(log_probs[rows, y]) + reg * (np.sum(W1**2) + np.sum(W2**2))

        dscores = np.exp(log_probs)
        dscores[rows, y] -= 1
        dscores /= N
        dhidden = (dscores @ W2.T) * (hidden > 0)
        grads = {
            "W1": X.T @ dhidden + 2 * reg * W1,
            "b1": np.sum(dhidden, axis=0),
            "W2": hidden.T @ dscores + 2 * reg * W2,
            "b2": np.sum(dscores, axis=0),
        }
        return loss, grads
        ### END SOLUTION

    def train(
        self,
        X: np.ndarray,
        y: np.ndarray,
        X_val: np.ndarray,
        y_val: np.ndarray,
        learning_rate: float = 1e-3,
        learning_rate_decay: float = 0.95,
        reg: float = 5e-6,
        num_iters: int = 100,
        batch_size: int = 200,
        verbose: bool = False,
    ) -> dict[str, list[float]]:
        """Improve self.params by num_iters steps of SGD, with a learning rate that decays.

        Each step draws a new random minibatch of batch_size examples from all N, with or without replacement,
        calls self.loss once with its labels, and moves all four parameters downhill. Draw with np.random's
        functions, so that np.random.seed makes a run repeatable.

        An epoch is N // batch_size steps. After the last step of each epoch (or, if you prefer, its first),
        record the accuracy on that step's minibatch and on the validation set, and multiply the learning
        rate by learning_rate_decay.

        Args:
            X, y: training examples, (N, D), with N at least batch_size, and their labels, (N,).
            X_val, y_val: validation examples and labels, never trained on.
            reg: passed on to self.loss.
            verbose: if true, call print_progress at each step. What you print is not checked.

        Returns:
            A dict of three lists: "loss_history", with the loss of each step, and "train_acc_history" and
            "val_acc_history", with an accuracy from 0 to 1 for each epoch.
        """
        ### BEGIN SOLUTION
        steps_per_epoch = len(X) // batch_size
        losses, train_accs, val_accs = [], [], []
        for step in range(num_iters):
            batch = np.random.choice(len(X), batch_size)
            loss, grads = self.loss(X[batch], y[batch], reg)
            for name in self.params:
                self.params[name] -= learning_rate * grads[name]
            losses.append(loss)
            if verbose:
                print_progress(step, num_iters, loss)

            if (step + 1) % steps_per_epoch == 0:
                train_accs.append(np.mean(self.predict(X[batch]) == y[batch]))
                val_accs.append(np.mean(self.predict(X_val) == y_val))
                learning_rate *= learning_rate_decay
        return {"loss_history": losses, "train_acc_history": train_accs, "val_acc_history": val_accs}
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return, for each row of X, (N, D), the class with the highest score: shape (N,). Use no loop."""
        ### BEGIN SOLUTION
        return np.argmax(self.loss(X), axis=1)
        ### END SOLUTION
