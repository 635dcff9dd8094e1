"""The softmax (cross-entropy) loss of a linear classifier, and its gradient."""

import numpy as np


def softmax_loss_naive(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
    """Compute the softmax loss and its gradient, looping over the examples.

    Example i has one score per class, s = X[i] W, and the loss

        L_i = -log p[y[i]],  where p[j] = exp(s[j]) / (sum over k of exp(s[k])) and log is the natural one.

    The total is the mean of L_i plus reg * (the sum of the squares of W), with no factor of 1/2.
    The result must stay right for large scores: one example's may all be near +1000 and another's near -1000,
    and a wrong class may be 700 or so behind the rest.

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
    N = len(X)
    loss = 0.0
    dW = np.zeros_like(W)
    for i in range(N):
        scores = X[i] @ W
        shifted = scores - np.max(scores)
        log_probs = shifted - np.log(np.sum(np.exp(shifted)))
        loss -= log_probs[y[i]]
        dscores = np.exp(log_probs)
        dscores[y[i]] -= 1
        dW += np.outer(X[i], dscores)
    loss = loss / N + reg * np.sum(W**2)
    dW = dW / N + 2 * reg * W
    return loss, dW
    ### END SOLUTION


def softmax_loss_vectorized(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """Compute what softmax_loss_naive does, with no loop or comprehension and no (N, D, C) array."""
    ### BEGIN SOLUTION
    N = len(X)
    rows = np.arange(N)
    scores = X @ W
    shifted = scores - np.max(scores, axis=1, keepdims=True)
    log_probs = shifted - np.log(np.sum(np.exp(shifted), axis=1, keepdims=True))
    loss = -np.mean(log_probs[rows, y]) + reg * np.sum(W**2)

    dscores = np.exp(log_probs)
    dscores[rows, y] -= 1
    dW = X.T @ dscores / N + 2 * reg * W
    return loss, dW
    ### END SOLUTION
