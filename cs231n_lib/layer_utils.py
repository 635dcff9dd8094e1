"""Layers that often go together, as one forward and one backward function each.

They are built from your own layers and the fast convolution. You may add combinations of your own here.
"""

from typing import Any

import numpy as np

from cs231n_lib import fast_layers, layers


def affine_relu_forward(x: np.ndarray, w: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, Any]:
    """An affine layer, then a ReLU. Returns (out, cache)."""
    out, affine_cache = layers.affine_forward(x, w, b)
    out, relu_cache = layers.relu_forward(out)
    return out, (affine_cache, relu_cache)


def affine_relu_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (dx, dw, db)."""
    affine_cache, relu_cache = cache
    return layers.affine_backward(layers.relu_backward(dout, relu_cache), affine_cache)


def conv_relu_forward(
    x: np.ndarray, w: np.ndarray, b: np.ndarray, conv_param: dict[str, Any]
) -> tuple[np.ndarray, Any]:
    """A convolution, then a ReLU. Returns (out, cache)."""
    out, conv_cache = fast_layers.conv_forward_fast(x, w, b, conv_param)
    out, relu_cache = layers.relu_forward(out)
    return out, (conv_cache, relu_cache)


def conv_relu_backward(
    dout: np.ndarray, cache: Any, *, need_dx: bool = True
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (dx, dw, db). A network's first layer can save time with need_dx=False: dx is then None."""
    conv_cache, relu_cache = cache
    return fast_layers.conv_backward_fast(layers.relu_backward(dout, relu_cache), conv_cache, need_dx=need_dx)


def conv_bn_relu_forward(
    x: np.ndarray,
    w: np.ndarray,
    b: np.ndarray,
    gamma: np.ndarray,
    beta: np.ndarray,
    conv_param: dict[str, Any],
    bn_param: dict[str, Any],
) -> tuple[np.ndarray, Any]:
    """A convolution, spatial batch normalisation, then a ReLU. Returns (out, cache)."""
    out, conv_cache = fast_layers.conv_forward_fast(x, w, b, conv_param)
    out, bn_cache = layers.spatial_batchnorm_forward(out, gamma, beta, bn_param)
    out, relu_cache = layers.relu_forward(out)
    return out, (conv_cache, bn_cache, relu_cache)


def conv_bn_relu_backward(dout: np.ndarray, cache: Any, *, need_dx: bool = True) -> tuple[np.ndarray, ...]:
    """Return (dx, dw, db, dgamma, dbeta). With need_dx=False, dx is None."""
    conv_cache, bn_cache, relu_cache = cache
    dout, dgamma, dbeta = layers.spatial_batchnorm_backward(layers.relu_backward(dout, relu_cache), bn_cache)
    return *fast_layers.conv_backward_fast(dout, conv_cache, need_dx=need_dx), dgamma, dbeta


def conv_relu_pool_forward(
    x: np.ndarray, w: np.ndarray, b: np.ndarray, conv_param: dict[str, Any], pool_param: dict[str, Any]
) -> tuple[np.ndarray, Any]:
    """A convolution, a ReLU, then max pooling. Returns (out, cache)."""
    # A ReLU never reorders its inputs, so pooling first gives the same result and leaves the ReLU less to do.
    out, conv_pool_cache = fast_layers.conv_pool_forward_fast(x, w, b, conv_param, pool_param)
    out, relu_cache = layers.relu_forward(out)
    return out, (conv_pool_cache, relu_cache)


def conv_relu_pool_backward(
    dout: np.ndarray, cache: Any, *, need_dx: bool = True
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (dx, dw, db). A network's first layer can save time with need_dx=False: dx is then None."""
    conv_pool_cache, relu_cache = cache
    dout = layers.relu_backward(dout, relu_cache)
    return fast_layers.conv_pool_backward_fast(dout, conv_pool_cache, need_dx=need_dx)
