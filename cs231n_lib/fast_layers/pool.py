"""Max and average pooling, one position of the window at a time over many windows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .threads import each, shared_cores, split
from .tiles import channels_first, channels_last, check_upstream, cut, join, overlap, positions

# The numbers in a block of windows: few enough to stay in the processor's cache.
BLOCK = 200_000
# Moving a number through memory takes about as long as this many multiplications in a matrix product.
COST = 30


def first_maximum(candidates: list[np.ndarray], winners: list[np.ndarray] | None) -> np.ndarray:
    """Return the elementwise maximum of the candidates, and mark in `winners` the first that reaches it."""
    best = np.maximum(candidates[0], candidates[-1])
    for candidate in candidates[1:-1]:
        np.maximum(best, candidate, out=best)
    if winners is not None:
        undecided = np.ones_like(best, dtype=bool)
        for candidate, winner in zip(candidates, winners, strict=True):
            np.equal(candidate, best, out=winner)
            winner &= undecided
            undecided ^= winner
    return best


@dataclass(frozen=True)
class Pooling:
    """The shapes of one call, and the share of its window's output that each pixel has."""

    x_shape: tuple[int, ...]
    window: tuple[int, int]
    stride: int
    pad: int
    grid: tuple[int, int]
    dtype: np.dtype
    shares: dict[int, np.ndarray]  # by the first image of a block

    @classmethod
    def of(cls, x: np.ndarray, pool_param: dict[str, Any]) -> "Pooling":
        window = (pool_param["pool_height"], pool_param["pool_width"])
        stride, pad = pool_param["stride"], pool_param.get("pad", 0)
        grid = positions(x, window, stride, pad)
        if pad >= min(window):
            raise ValueError(f"With pad={pad}, some windows of {window} would hold only padding. Pad less.")
        return cls(x.shape, window, stride, pad, grid, np.result_type(x, np.float32), {})

    def for_blocks(self, function: Callable[[slice], object]) -> None:
        N, C = self.x_shape[:2]
        per_image = C * self.grid[0] * self.grid[1] * self.window[0] * self.window[1]
        # The blocks do not depend on the threads, so that both passes use the same ones.
        (blocks,) = split(N, BLOCK // per_image, 1)
        with shared_cores(COST * N * per_image) as threads:
            parts = [blocks[k::threads] for k in range(threads)]
            each(lambda part: [function(block) for block in part], parts, threads)


def _forward(
    x: np.ndarray,
    pooling: Pooling,
    fill: float,
    reduce: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
) -> np.ndarray:
    images = channels_last(x).astype(pooling.dtype, copy=False)
    out = np.empty((len(x), *pooling.grid, x.shape[1]), pooling.dtype)

    def forward(block: slice) -> None:
        windows = cut(images[block], pooling.window, pooling.stride, pooling.grid, pooling.pad, fill)
        out[block], pooling.shares[block.start] = reduce(windows.reshape(-1, *windows.shape[2:]))

    pooling.for_blocks(forward)
    return channels_first(out)


def _backward(dout: np.ndarray, pooling: Pooling) -> np.ndarray:
    N, C, H, W = pooling.x_shape
    check_upstream(dout, (N, C, *pooling.grid))
    dx = np.empty((N, H, W, C), pooling.dtype)

    def backward(block: slice) -> None:
        upstream = np.ascontiguousarray(channels_last(dout)[block], pooling.dtype)
        dwindows = (pooling.shares[block.start] * upstream).reshape(*pooling.window, *upstream.shape)
        join(overlap(dwindows, pooling.stride), dx[block], pooling.pad)

    pooling.for_blocks(backward)
    return channels_first(dx)


def max_pool_forward_fast(x: np.ndarray, pool_param: dict[str, Any]) -> tuple[np.ndarray, Pooling]:
    """Max pooling of x (N, C, H, W). Returns (out, cache).

    pool_param has "pool_height", "pool_width" and "stride", and may have "pad". Padding never wins a window.
    Rows and columns that do not fill a last window are left out.
    """

    def reduce(windows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        winners = np.empty(windows.shape, bool)
        return first_maximum(list(windows), list(winners)), winners

    pooling = Pooling.of(x, pool_param)
    return _forward(x, pooling, -np.inf, reduce), pooling


def max_pool_backward_fast(dout: np.ndarray, cache: Pooling) -> np.ndarray:
    """Return dx. Of equal maxima in a window, the first in reading order gets the gradient."""
    return _backward(dout, cache)


def avg_pool_forward_fast(x: np.ndarray, pool_param: dict[str, Any]) -> tuple[np.ndarray, Pooling]:
    """Average pooling, with the arguments of `max_pool_forward_fast`. Padding counts as zeros."""

    def reduce(windows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return windows.mean(axis=0), np.full((len(windows), 1, 1, 1, 1), 1 / len(windows), windows.dtype)

    pooling = Pooling.of(x, pool_param)
    return _forward(x, pooling, 0.0, reduce), pooling


def avg_pool_backward_fast(dout: np.ndarray, cache: Pooling) -> np.ndarray:
    """Return dx."""
    return _backward(dout, cache)
