"""The affine, or fully connected, layer."""

from typing import Any

import numpy as np


def affine_forward(x: np.ndarray, w: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, Any]:
    """Flatten each example into a row, in NumPy's usual order, multiply it by the weights and add the bias.

    Args:
        x: N examples, shape (N, d_1, ..., d_k). Each has D = d_1 * ... * d_k values.
        w: Weights, shape (D, M).
        b: Biases, shape (M,).

    Returns:
        out: Shape (N, M).
        cache: Whatever `affine_backward` needs.
    """
    ### BEGIN SOLUTION
    rows = x.reshape(x.shape[0], -1)
    out = rows @ w + b
    return out, (x, w, b)
    ### END SOLUTION


def affine_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Backpropagate through `affine_forward`.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, M).
        cache: From `affine_forward`.

    Returns:
        dx: The shape of x, (N, d_1, ..., d_k).
        dw: Shape (D, M).
        db: Shape (M,).
    """
    ### BEGIN SOLUTION
    x, w, _ = cache
    rows = x.reshape(x.shape[0], -1)
    dx = (dout @ w.T).reshape(x.shape)
    dw = rows.T @ dout
    db = dout.sum(axis=0)
    return dx, dw, db
    ### END SOLUTION
