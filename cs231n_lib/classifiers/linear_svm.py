"""The multiclass SVM (hinge) loss of a linear classifier, and its gradient."""

import numpy as np


def svm_loss_naive(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
    """Compute the SVM loss and its gradient, looping over the examples and the classes.

    Example i has one score per class, s = X[i] W, and the loss

        L_i = sum over the classes j other than y[i] of max(0, s[j] - s[y[i]] + 1).

    The total is the mean of L_i plus reg * (the sum of the squares of W), with no factor of 1/2.
    Where a margin is exactly zero, either slope will do.

    Args:
        W: weights, (D, C), a column for each class.
        X: examples, (N, D).
        y: labels, (N,), integers from 0 to C - 1. Some classes may not occur.
        reg: the strength of the regularisation, 0 or more.

    Returns:
        loss: one number.
        dW: (D, C), the gradient of the loss with respect to W.
    """
    ### BEGIN SOLUTION
    N, C = len(X), W.shape[1]
    loss = 0.0
    dW = np.zeros_like(W)
    for i in range(N):
        scores = X[i] @ W
        for j in range(C):
            margin = scores[j] - scores[y[i]] + 1
            if j != y[i] and margin > 0:
                loss += margin
                dW[:, j] += X[i]
                dW[:, y[i]] -= X[i]
    loss = loss / N + reg * np.sum(W**2)
    dW = dW / N + 2 * reg * W
    return loss, dW
    ### END SOLUTION


def svm_loss_vectorized(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
    """Compute what svm_loss_naive does, with no loop or comprehension and no (N, D, C) array."""
    ### BEGIN SOLUTION
    N = len(X)
    rows = np.arange(N)
    scores = X @ W
    margins = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    margins[rows, y] = 0
    loss = np.sum(margins) / N + reg * np.sum(W**2)

    # Each violated margin adds 1 to the slope of its own score, and takes 1 from that of the true class.
    dscores = (margins > 0).astype(scores.dtype)
    dscores[rows, y] = -np.sum(dscores, axis=1)
    dW = X.T @ dscores / N + 2 * reg * W
    return loss, dW
    ### END SOLUTION
