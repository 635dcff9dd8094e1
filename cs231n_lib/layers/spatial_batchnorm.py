"""Batch normalisation for the outputs of a convolution."""

from typing import Any

import numpy as np

from cs231n_lib.layers.batchnorm import (  # noqa: F401 (either backward pass will do)
    batchnorm_backward,
    batchnorm_backward_alt,
    batchnorm_forward,
)


def spatial_batchnorm_forward(
    x: np.ndarray, gamma: np.ndarray, beta: np.ndarray, bn_param: dict[str, Any]
) -> tuple[np.ndarray, Any]:
    """Batch-normalise each channel, with one mean and one variance over all its images and positions.

    Modes and running statistics work as in `batchnorm_forward`, which can do nearly all the work. Your deep
    network will run this layer thousands of times, so use no loops.

    Args:
        x: Shape (N, C, H, W).
        gamma: Shape (C,).
        beta: Shape (C,).
        bn_param: As for `batchnorm_forward`. The running statistics have shape (C,).

    Returns:
        out: Shape (N, C, H, W).
        cache: Whatever `spatial_batchnorm_backward` needs.
    """
    ### BEGIN SOLUTION
    N, C, H, W = x.shape
    pixels = x.transpose(0, 2, 3, 1).reshape(-1, C)  # every position of every image is an example
    out, cache = batchnorm_forward(pixels, gamma, beta, bn_param)
    return out.reshape(N, H, W, C).transpose(0, 3, 1, 2), cache
    ### END SOLUTION


def spatial_batchnorm_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Backpropagate through `spatial_batchnorm_forward` in "train" mode.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, C, H, W).
        cache: From `spatial_batchnorm_forward`.

    Returns:
        dx: Shape (N, C, H, W).
        dgamma: Shape (C,).
        dbeta: Shape (C,).
    """
    ### BEGIN SOLUTION
    N, C, H, W = dout.shape
    dpixels = dout.transpose(0, 2, 3, 1).reshape(-1, C)
    dx, dgamma, dbeta = batchnorm_backward_alt(dpixels, cache)
    return dx.reshape(N, H, W, C).transpose(0, 3, 1, 2), dgamma, dbeta
    ### END SOLUTION
