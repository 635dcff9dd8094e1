"""Convolution, written for clarity. `fast_layers` computes the same for training."""

from typing import Any

import numpy as np

from cs231n_lib.layers.conv_sizes import conv_output_shape


def conv_forward_naive(
    x: np.ndarray, w: np.ndarray, b: np.ndarray, conv_param: dict[str, Any]
) -> tuple[np.ndarray, Any]:
    """Slide each filter over each image, and take a dot product wherever it stops.

    With `padded` for x with `pad` zeros added on all four sides of every image,

        out[n, f, i, j] = b[f] + sum over c, u, v of w[f, c, u, v] * padded[n, c, i*stride + u, j*stride + v]

    Neither images nor filters need be square. You may assume that the last step of a filter ends exactly at
    the edge of the padded image. Loops are fine. Do not use `fast_layers`.

    Args:
        x: Shape (N, C, H, W).
        w: F filters, shape (F, C, HH, WW).
        b: Shape (F,).
        conv_param: Holds "stride", 1 or more, and "pad", 0 or more.

    Returns:
        out: Shape (N, F, H_out, W_out), as `conv_output_shape` says.
        cache: Whatever `conv_backward_naive` needs.
    """
    ### BEGIN SOLUTION
    stride, pad = conv_param["stride"], conv_param["pad"]
    F, _, HH, WW = w.shape
    _, H_out, W_out = conv_output_shape(x.shape[1:], F, (HH, WW), stride, pad)
    padded = np.pad(x, ((0, 0), (0, 0), (pad, pad), (pad, pad)))
    filters = w.reshape(F, -1)

    out = np.zeros((len(x), F, H_out, W_out))
    for i in range(H_out):
        for j in range(W_out):
            top, left = i * stride, j * stride
            window = padded[:, :, top : top + HH, left : left + WW]
            # At one position, a convolution is an affine layer applied to the window.
            out[:, :, i, j] = window.reshape(len(x), -1) @ filters.T + b
    return out, (padded, w, stride, pad)
    ### END SOLUTION


def conv_backward_naive(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Backpropagate through `conv_forward_naive`. Loops are fine. Do not use `fast_layers`.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, F, H_out, W_out).
        cache: From `conv_forward_naive`.

    Returns:
        dx: Shape (N, C, H, W), without the padding.
        dw: Shape (F, C, HH, WW).
        db: Shape (F,).
    """
    ### BEGIN SOLUTION
    padded, w, stride, pad = cache
    N, F, H_out, W_out = dout.shape
    HH, WW = w.shape[2:]
    filters = w.reshape(F, -1)

    dpadded = np.zeros(padded.shape)
    dw = np.zeros(w.shape)
    for i in range(H_out):
        for j in range(W_out):
            top, left = i * stride, j * stride
            window = padded[:, :, top : top + HH, left : left + WW]
            upstream = dout[:, :, i, j]
            # Every position uses the same filters, and windows may share pixels, so both gradients add up.
            dw += (upstream.T @ window.reshape(N, -1)).reshape(w.shape)
            dpadded[:, :, top : top + HH, left : left + WW] += (upstream @ filters).reshape(window.shape)

    db = dout.sum(axis=(0, 2, 3))
    bottom, right = padded.shape[2] - pad, padded.shape[3] - pad
    dx = dpadded[:, :, pad:bottom, pad:right]
    return dx, dw, db
    ### END SOLUTION
