"""Convolution, a block of images at a time so that each step finds its input in the processor's cache."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from .im2col import FEW_CHANNELS, Im2col
from .pool import Pooling, first_maximum, max_pool_backward_fast, max_pool_forward_fast
from .threads import SMALL, each, shared_cores, split
from .tiles import channels_first, channels_last, check_upstream, cut, join, overlap, positions
from .winograd import FEWEST_CHANNELS, TILE, Winograd

# The four pixels of every 2x2 pooling window in a set of tiles, in reading order.
CORNERS = [np.s_[i::2, j::2] for i in range(2) for j in range(2)]


@dataclass(frozen=True)
class Block:
    """What the backward pass needs to know about some of the images."""

    images: slice
    kept: np.ndarray
    winners: np.ndarray | None  # if the outputs were pooled, those that won their window


@dataclass(frozen=True)
class ConvCache:
    method: Im2col | Winograd
    x_shape: tuple[int, ...]
    out_shape: tuple[int, ...]
    dtype: np.dtype
    step: int
    pad: int
    grid: tuple[int, ...]
    work: int
    parts: list[list[Block]]


def _choose(w: np.ndarray, stride: int, N: int, size: tuple[int, int], pooled: bool) -> Im2col | Winograd:
    """Pick the fastest method for N outputs of the given size."""
    F, C, HH, WW = w.shape
    pixels = N * size[0] * size[1]
    if stride > 1 or pixels * w.size < SMALL:
        return Im2col(w, stride, tile=1)
    # Whoever asks for float64 is checking numbers, and is better served by the plain sum's rounding.
    if HH == WW and HH in FEWEST_CHANNELS and min(C, F) >= FEWEST_CHANNELS[HH] and w.dtype == np.float32:
        tiles = N * -(-size[0] // TILE) * -(-size[1] // TILE)
        # Transforming the filters pays off only with many tiles, at least half full.
        if tiles >= 32 and 2 * pixels >= tiles * TILE**2:
            return Winograd(w)
    return Im2col(w, stride, tile=2 if pooled and C < FEW_CHANNELS else 1)


def _forward(
    x: np.ndarray, w: np.ndarray, b: np.ndarray | None, conv_param: dict[str, Any], halve: bool, keep: bool
) -> tuple[np.ndarray, ConvCache, bool]:
    """Convolve. If `halve`, also pool 2x2 provided that the method allows it, and say whether it did."""
    b_shape = w.shape[:1] if b is None else np.shape(b)
    if w.ndim != 4 or w.shape[1:2] != x.shape[1:2] or b_shape != w.shape[:1]:
        raise ValueError(
            "x, w and b must have shapes (N, C, H, W), (F, C, HH, WW) and (F,), "
            f"but have {x.shape}, {w.shape} and {b_shape}."
        )
    stride, pad = conv_param["stride"], conv_param["pad"]
    size = positions(x, w.shape[2:], stride, pad)
    dtype = np.result_type(x, w, np.float32)
    images = channels_last(x).astype(dtype, copy=False)
    N, F = len(x), len(w)
    work = N * size[0] * size[1] * w.size

    with shared_cores(work if N > 1 else 0) as threads:
        method = _choose(w.astype(dtype, copy=False), stride, N, size, halve)
        halve = halve and method.tile > 1 and min(size) > 1
        step, grid = stride * method.tile, tuple(-(-length // method.tile) for length in size)
        out = np.empty((N, size[0] // 2, size[1] // 2, F) if halve else (N, *size, F), dtype)
        bias = None if b is None else np.tile(np.asarray(b, dtype), (out.shape[2], 1))

        def forward(blocks: list[slice]) -> list[Block]:
            done = []
            for block in blocks:
                tiles, kept = method.forward(cut(images[block], method.patch, step, grid, pad))
                winners = np.empty_like(tiles, dtype=bool) if halve and keep else None
                if halve:
                    marks = None if winners is None else [winners[corner] for corner in CORNERS]
                    tiles = first_maximum([tiles[corner] for corner in CORNERS], marks)
                join(tiles, out[block])
                if bias is not None:
                    out[block] += bias
                if keep:
                    done.append(Block(block, kept, winners))
            return done

        parts = each(forward, split(N, method.patches_per_block // (grid[0] * grid[1]), threads), threads)
    out = channels_first(out)
    return out, ConvCache(method, x.shape, out.shape, dtype, step, pad, grid, work, parts), halve


def _tile_gradient(dout: np.ndarray, winners: np.ndarray | None, cache: ConvCache) -> np.ndarray:
    """Cut dout (n, H', W', F) into the method's tiles, and send it back through any pooling."""
    side = cache.method.tile if winners is None else cache.method.tile // 2
    tiles = cut(dout, (side, side), side, cache.grid)
    if winners is None:
        return tiles
    # One copy into the winners' order in memory makes all four products quick.
    upstream = np.empty_like(winners[CORNERS[0]], dtype=cache.dtype)
    upstream[...] = tiles
    dtiles = winners.astype(cache.dtype)
    for corner in CORNERS:
        dtiles[corner] *= upstream
    return dtiles


def conv_forward_fast(
    x: np.ndarray, w: np.ndarray, b: np.ndarray | None, conv_param: dict[str, Any], *, need_cache: bool = True
) -> tuple[np.ndarray, Any]:
    """Convolve x (N, C, H, W) with filters w (F, C, HH, WW), and add b (F,) unless it is None.

    conv_param has "stride" and "pad". Rows and columns that do not fill a last window are left out. The
    arithmetic is in float32, unless x or w needs more. Returns (out, cache); if there will be no backward
    pass, need_cache=False saves time and memory, and the cache is None.
    """
    out, cache, _ = _forward(x, w, b, conv_param, halve=False, keep=need_cache)
    return out, cache if need_cache else None


def conv_backward_fast(
    dout: np.ndarray, cache: ConvCache, *, need_dx: bool = True, need_dw: bool = True
) -> tuple[Any, Any, Any]:
    """Return (dx, dw, db).

    A network's first layer can pass need_dx=False, and a frozen one need_dw=False, which covers db too. Each
    saves about half the time, and leaves None in place of the gradient.
    """
    check_upstream(dout, cache.out_shape)
    method, (N, C, H, W) = cache.method, cache.x_shape
    upstream = channels_last(dout).astype(cache.dtype, copy=False)
    dx = np.empty((N, H, W, C), cache.dtype) if need_dx else None

    def backward(blocks: list[Block]) -> tuple[Any, Any]:
        weight_total: Any = 0
        bias_total: Any = 0
        for block in blocks:
            dimages = np.ascontiguousarray(upstream[block.images])
            dproduct = method.backward(_tile_gradient(dimages, block.winners, cache))
            if dx is not None:
                dpatches = method.patch_gradient(dproduct, (len(dimages), *cache.grid))
                join(overlap(dpatches, cache.step), dx[block.images], cache.pad)
            if need_dw:
                weight_total += method.weight_sum(dproduct, block.kept)
                pixels = dimages.reshape(-1, dimages.shape[-1])
                bias_total += np.ones(len(pixels), cache.dtype) @ pixels
        return weight_total, bias_total

    dw = db = None
    with shared_cores(cache.work if N > 1 else 0) as threads:
        weight_totals, bias_totals = zip(*each(backward, cache.parts, threads), strict=True)
        if need_dw:
            dw, db = method.weight_gradient(reduce(np.add, weight_totals)), reduce(np.add, bias_totals)
    return None if dx is None else channels_first(dx), dw, db


def conv_pool_forward_fast(
    x: np.ndarray,
    w: np.ndarray,
    b: np.ndarray | None,
    conv_param: dict[str, Any],
    pool_param: dict[str, Any],
    *,
    need_cache: bool = True,
) -> tuple[np.ndarray, Any]:
    """`conv_forward_fast`, then `max_pool_forward_fast`. Returns (out, cache).

    With the usual 2x2 windows, each block is pooled as soon as it is made, and the large array between the
    two layers never exists. Large float32 inputs may go by Winograd's method, whose rounding then decides
    which of two equal maxima gets the gradient.
    """
    halve = {"pad": 0, **pool_param} == {"pool_height": 2, "pool_width": 2, "stride": 2, "pad": 0}
    out, conv_cache, pooled = _forward(x, w, b, conv_param, halve, keep=need_cache)
    pool_cache = None
    if not pooled:
        out, pool_cache = max_pool_forward_fast(out, pool_param)
    return out, (conv_cache, pool_cache) if need_cache else None


def conv_pool_backward_fast(
    dout: np.ndarray, cache: tuple[ConvCache, Pooling | None], *, need_dx: bool = True, need_dw: bool = True
) -> tuple[Any, Any, Any]:
    """Return (dx, dw, db), with the options of `conv_backward_fast`."""
    conv_cache, pool_cache = cache
    if pool_cache is not None:
        dout = max_pool_backward_fast(dout, pool_cache)
    return conv_backward_fast(dout, conv_cache, need_dx=need_dx, need_dw=need_dw)
