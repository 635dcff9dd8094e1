"""Max and average pooling, written for clarity. `fast_layers` computes the same for training.

A pooling layer slides a window over each channel on its own, and keeps one number from each stop. There is
no padding. Windows need not be square, and may overlap or leave gaps. You may assume that the last one ends
exactly at the edge of the image.

Loops are fine here. Do not use `fast_layers`.
"""

from typing import Any

import numpy as np

from cs231n_lib.layers.conv_sizes import conv_output_shape


def max_pool_forward_naive(x: np.ndarray, pool_param: dict[str, Any]) -> tuple[np.ndarray, Any]:
    """Keep the largest value of each window.

    Args:
        x: Shape (N, C, H, W).
        pool_param: Holds "pool_height", "pool_width" and "stride".

    Returns:
        out: Shape (N, C, H_out, W_out). Height and width shrink as in a convolution with no padding.
        cache: Whatever `max_pool_backward_naive` needs.
    """
    ### BEGIN SOLUTION
    height, width, stride = pool_param["pool_height"], pool_param["pool_width"], pool_param["stride"]
    N, C, H, W = x.shape
    _, H_out, W_out = conv_output_shape((C, H, W), C, (height, width), stride, 0)

    out = np.zeros((N, C, H_out, W_out))
    for i in range(H_out):
        for j in range(W_out):
            top, left = i * stride, j * stride
            window = x[:, :, top : top + height, left : left + width]
            out[:, :, i, j] = window.max(axis=(2, 3))
    return out, (x, height, width, stride)
    ### END SOLUTION


def max_pool_backward_naive(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Backpropagate through `max_pool_forward_naive`. Remember that windows may overlap.

    If several values tie for a window's maximum, give its gradient to one of them, or divide it among them.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, C, H_out, W_out).
        cache: From `max_pool_forward_naive`.

    Returns:
        dx: Shape (N, C, H, W).
    """
    ### BEGIN SOLUTION
    x, height, width, stride = cache
    dx = np.zeros(x.shape)
    for n, c, i, j in np.ndindex(dout.shape):
        top, left = i * stride, j * stride
        window = x[n, c, top : top + height, left : left + width]
        row, column = np.unravel_index(window.argmax(), window.shape)
        dx[n, c, top + row, left + column] += dout[n, c, i, j]
    return dx
    ### END SOLUTION


def avg_pool_forward_naive(x: np.ndarray, pool_param: dict[str, Any]) -> tuple[np.ndarray, Any]:
    """Keep the mean of each window.

    Args:
        x: Shape (N, C, H, W).
        pool_param: Holds "pool_height", "pool_width" and "stride".

    Returns:
        out: Shape (N, C, H_out, W_out), as for max pooling.
        cache: Whatever `avg_pool_backward_naive` needs.
    """
    ### BEGIN SOLUTION
    height, width, stride = pool_param["pool_height"], pool_param["pool_width"], pool_param["stride"]
    N, C, H, W = x.shape
    _, H_out, W_out = conv_output_shape((C, H, W), C, (height, width), stride, 0)

    out = np.zeros((N, C, H_out, W_out))
    for i in range(H_out):
        for j in range(W_out):
            top, left = i * stride, j * stride
            window = x[:, :, top : top + height, left : left + width]
            out[:, :, i, j] = window.mean(axis=(2, 3))
    return out, (x.shape, height, width, stride)
    ### END SOLUTION


def avg_pool_backward_naive(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Backpropagate through `avg_pool_forward_naive`. Remember that windows may overlap.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, C, H_out, W_out).
        cache: From `avg_pool_forward_naive`.

    Returns:
        dx: Shape (N, C, H, W).
    """
    ### BEGIN SOLUTION
    x_shape, height, width, stride = cache
    dx = np.zeros(x_shape)
    for n, c, i, j in np.ndindex(dout.shape):
        top, left = i * stride, j * stride
        dx[n, c, top : top + height, left : left + width] += dout[n, c, i, j] / (height * width)
    return dx
    ### END SOLUTION
