"""Your layers from Assignment 2, applied to each position of a sequence alone."""

from typing import Any

import numpy as np

from cs231n_lib.layers.layernorm import layernorm_backward, layernorm_forward
from cs231n_lib.layers.relu import relu_backward, relu_forward
from cs231n_lib.rnn_layers.temporal_affine import temporal_affine_backward, temporal_affine_forward


def norm_forward(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> tuple[np.ndarray, Any]:
    """Layer normalisation of x (N, T, D), with gamma and beta (D,). Returns out and a cache."""
    out, cache = layernorm_forward(x.reshape(-1, x.shape[2]), gamma, beta, {})
    return out.reshape(x.shape), cache


def norm_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return dx, dgamma, dbeta."""
    dx, dgamma, dbeta = layernorm_backward(dout.reshape(-1, dout.shape[2]), cache)
    return dx.reshape(dout.shape), dgamma, dbeta


def temporal_relu_forward(x: np.ndarray, w: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, Any]:
    """A temporal affine layer from (N, T, D) to (N, T, M), then a ReLU. Returns out and a cache."""
    out, affine_cache = temporal_affine_forward(x, w, b)
    out, relu_cache = relu_forward(out)
    return out, (affine_cache, relu_cache)


def temporal_relu_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return dx, dw, db."""
    affine_cache, relu_cache = cache
    return temporal_affine_backward(relu_backward(dout, relu_cache), affine_cache)
