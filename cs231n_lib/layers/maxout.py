"""Maxout, an activation whose shape is learned by the affine layer before it."""

from typing import Any

import numpy as np


def maxout_forward(x: np.ndarray, k: int) -> tuple[np.ndarray, Any]:
    """Split each row into groups of k neighbouring values, and keep the largest of each group.

    Args:
        x: Shape (N, M * k). Columns 0 to k - 1 are the first group.
        k: The size of a group.

    Returns:
        out: Shape (N, M).
        cache: Whatever `maxout_backward` needs.
    """
    ### BEGIN SOLUTION
    groups = x.reshape(x.shape[0], -1, k)
    out = groups.max(axis=2)
    return out, groups
    ### END SOLUTION


def maxout_backward(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Backpropagate through `maxout_forward`. Ties within a group are not checked.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, M).
        cache: From `maxout_forward`.

    Returns:
        dx: Shape (N, M * k).
    """
    ### BEGIN SOLUTION
    groups = cache
    N, M, k = groups.shape
    is_winner = groups.argmax(axis=2, keepdims=True) == np.arange(k)
    dgroups = is_winner * dout[:, :, np.newaxis]
    return dgroups.reshape(N, M * k)
    ### END SOLUTION
