"""Your affine layer from Assignment 2, applied at every time step."""

from typing import Any

import numpy as np

from cs231n_lib.layers.affine import affine_backward, affine_forward


def temporal_affine_forward(x: np.ndarray, w: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, Any]:
    """Map x (N, T, D) to out (N, T, M), with w (D, M) and b (M,). Returns out and a cache."""
    N, T, D = x.shape
    out, cache = affine_forward(x.reshape(N * T, D), w, b)
    return out.reshape(N, T, -1), cache


def temporal_affine_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Given dout (N, T, M), return dx (N, T, D), dw (D, M) and db (M,)."""
    N, T, M = dout.shape
    dx, dw, db = affine_backward(dout.reshape(N * T, M), cache)
    return dx.reshape(N, T, -1), dw, db
