"""Pieces of a network whose weights no longer change.

A block takes x and returns its output, together with a function that carries a gradient from that output
back to x. With the weights frozen, no other gradient is needed.
"""

from collections.abc import Callable, Mapping

import numpy as np

from cs231n_lib import fast_layers

Backward = Callable[[np.ndarray], np.ndarray]
Block = Callable[[np.ndarray], tuple[np.ndarray, Backward]]


def convolution(w: np.ndarray, b: np.ndarray, stride: int = 1) -> Block:
    """A convolution that keeps height and width, apart from dividing them by its stride."""
    conv_param = {"stride": stride, "pad": w.shape[2] // 2}
    w = w.transpose(0, 2, 3, 1).copy().transpose(0, 3, 1, 2)  # the order in memory that the fast layers read

    def block(x: np.ndarray) -> tuple[np.ndarray, Backward]:
        out, cache = fast_layers.conv_forward_fast(x, w, b, conv_param)
        return out, lambda dout: fast_layers.conv_backward_fast(dout, cache, need_dw=False)[0]

    return block


def fold(w: np.ndarray, norm: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights and biases of one convolution that does the work of `w` and the batch norm after it.

    A trained batch norm only scales and shifts each channel, which the convolution can do for free.
    """
    gain = norm["weight"] * (norm["running_var"] + 1e-5) ** -0.5
    return w * gain[:, None, None, None], norm["bias"] - gain * norm["running_mean"]


def rectifier(x: np.ndarray) -> tuple[np.ndarray, Backward]:
    out = x.clip(0, None)
    return out, lambda dout: np.sign(out) * dout


def overlapping_pool(x: np.ndarray) -> tuple[np.ndarray, Backward]:
    """3x3 max pooling that halves height and width."""
    pool_param = {"pool_height": 3, "pool_width": 3, "stride": 2, "pad": 1}
    out, cache = fast_layers.max_pool_forward_fast(x, pool_param)
    return out, lambda dout: fast_layers.max_pool_backward_fast(dout, cache)


def average(x: np.ndarray) -> tuple[np.ndarray, Backward]:
    """The mean of each channel over all positions: (N, C, H, W) to (N, C)."""
    shape = x.shape
    return x.mean(
        axis=(2, 3)
    ), lambda dout: np.broadcast_to(dout[..., None, None], shape) / (shape[2] * shape[3])


def classifier(w: np.ndarray, b: np.ndarray) -> Block:
    """Scores from features (N, C) and weights (classes, C), as a convolution over an image of one pixel."""
    on_one_pixel = convolution(w[..., None, None], b)

    def block(x: np.ndarray) -> tuple[np.ndarray, Backward]:
        out, backward = on_one_pixel(x[..., None, None])
        return out[..., 0, 0], lambda dout: backward(dout[..., None, None])[..., 0, 0]

    return block


def chain(*blocks: Block) -> Block:
    """The blocks one after another. With none, the identity."""

    def block(x: np.ndarray) -> tuple[np.ndarray, Backward]:
        way_back: list[Backward] = []
        for each in blocks:
            x, step_back = each(x)
            way_back.append(step_back)

        def backward(dout: np.ndarray) -> np.ndarray:
            for step_back in reversed(way_back):
                dout = step_back(dout)
            return dout

        return x, backward

    return block


def residual(main: Block, shortcut: Block) -> Block:
    """The sum of two paths from the same input."""

    def block(x: np.ndarray) -> tuple[np.ndarray, Backward]:
        change, main_back = main(x)
        kept, shortcut_back = shortcut(x)
        return change + kept, lambda dout: main_back(dout) + shortcut_back(dout)

    return block
