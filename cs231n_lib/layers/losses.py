"""Losses on class scores. A loss ends the network, so one function does both passes."""

import numpy as np


def svm_loss(x: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The multiclass hinge loss with a margin of 1, averaged over the examples, with no regularisation.

    An example's loss is the sum, over its wrong classes, of max(0, wrong score - true score + 1).

    Args:
        x: Scores, shape (N, C).
        y: True classes, integers from 0 to C - 1, shape (N,).

    Returns:
        loss: A number.
        dx: Its gradient with respect to the scores, shape (N, C).
    """
    ### BEGIN SOLUTION
    N = x.shape[0]
    true_class = np.arange(N), y
    margins = np.maximum(0, x - x[true_class][:, np.newaxis] + 1)
    margins[true_class] = 0
    loss = margins.sum() / N

    dx = (margins > 0).astype(x.dtype)
    dx[true_class] = -dx.sum(axis=1)
    return loss, dx / N
    ### END SOLUTION


def softmax_loss(x: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The cross-entropy of the softmax of the scores, averaged over the examples, with no regularisation.

    Args:
        x: Scores, shape (N, C). All the scores of one row may be near 1000, and those of another near -1000.
        y: True classes, integers from 0 to C - 1, shape (N,).

    Returns:
        loss: A number.
        dx: Its gradient with respect to the scores, shape (N, C).
    """
    ### BEGIN SOLUTION
    N = x.shape[0]
    true_class = np.arange(N), y
    shifted = x - x.max(axis=1, keepdims=True)
    log_probs = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    loss = -log_probs[true_class].sum() / N

    dx = np.exp(log_probs)
    dx[true_class] -= 1
    return loss, dx / N
    ### END SOLUTION
