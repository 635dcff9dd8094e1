"""Cuts images into patches, and puts them together again.

Images here are (n, H, W, C). A set of patches is (P, Q, n, A, B, C): first the position inside a patch of
P by Q pixels, then the image, then the patch's row and column. Tiles are patches that do not overlap.
"""

import numpy as np
from numpy.lib.stride_tricks import as_strided


def channels_last(x: np.ndarray) -> np.ndarray:
    """View (N, C, H, W) as (N, H, W, C)."""
    return x.transpose(0, 2, 3, 1)


def channels_first(images: np.ndarray) -> np.ndarray:
    """View (N, H, W, C) as (N, C, H, W)."""
    return images.transpose(0, 3, 1, 2)


def positions(x: np.ndarray, window: tuple[int, ...], stride: int, pad: int) -> tuple[int, int]:
    """Count the places, down and across, where a window fits in the padded images x of shape (N, C, H, W)."""
    if x.ndim != 4 or x.size == 0:
        raise ValueError(f"x must have shape (N, C, H, W) and not be empty, but has shape {x.shape}.")
    if stride < 1 or pad < 0 or min(window) < 1:
        raise ValueError(
            f"The stride and window must be at least 1 and pad at least 0: got {stride}, {window} and {pad}."
        )
    down, across = (
        len(range(-pad, size + pad - extent + 1, stride))
        for size, extent in zip(x.shape[2:], window, strict=True)
    )
    if not (down and across):
        raise ValueError(
            f"A window of {window} does not fit in images of {x.shape[2:]} with pad={pad}. "
            "Use a smaller window or more padding."
        )
    return down, across


def check_upstream(dout: np.ndarray, shape: tuple[int, ...]) -> None:
    """Refuse a gradient that would otherwise be broadcast or cropped in silence."""
    if dout.shape != shape:
        raise ValueError(
            f"dout must have the shape of the layer's output, {shape}, but has shape {dout.shape}."
        )


def place(images: np.ndarray, canvas: np.ndarray, offset: int) -> None:
    """Copy as much of the images as fits onto a canvas, moved down and right by `offset`, or up and left."""
    source = images[:, max(0, -offset) :, max(0, -offset) :]
    target = canvas[:, max(0, offset) :, max(0, offset) :]
    height, width = min(source.shape[1], target.shape[1]), min(source.shape[2], target.shape[2])
    target[:, :height, :width] = source[:, :height, :width]


def cut(
    images: np.ndarray,
    patch: tuple[int, ...],
    step: int,
    grid: tuple[int, ...],
    pad: int = 0,
    fill: float = 0.0,
) -> np.ndarray:
    """View a grid of patches, `step` apart, from `pad` outside the images. Pixels outside are `fill`."""
    n, H, W, C = images.shape
    height, width = (grid[0] - 1) * step + patch[0], (grid[1] - 1) * step + patch[1]
    if pad or height > H or width > W or not images.flags.c_contiguous:
        canvas = np.full((n, height, width, C), fill, images.dtype)
        place(images, canvas, pad)
        images = canvas
    image, row, pixel, channel = images.strides
    strides = (row, pixel, image, step * row, step * pixel, channel)
    return as_strided(images, (*patch, n, *grid, C), strides, writeable=False)


def join(tiles: np.ndarray, images: np.ndarray, pad: int = 0) -> None:
    """Lay tiles side by side in `images`, from `pad` outside them. Pixels that no tile covers are zero."""
    P, Q, n, A, B, C = tiles.shape
    in_reading_order = tiles.transpose(2, 3, 0, 4, 1, 5)
    if pad == 0 and images.shape == (n, A * P, B * Q, C):
        images.reshape(in_reading_order.shape)[...] = in_reading_order
        return
    if A * P - pad < images.shape[1] or B * Q - pad < images.shape[2]:
        images[...] = 0
    place(in_reading_order.reshape(n, A * P, B * Q, C), images, -pad)


def overlap(patches: np.ndarray, step: int) -> np.ndarray:
    """Turn patches that lie `step` apart into tiles of that size, summing where they share a pixel."""
    P, Q, n, A, B, C = patches.shape
    if P == Q == step:
        return patches
    down, across = -(-P // step), -(-Q // step)
    # zeros_like keeps the patches' order in memory, so that each sum runs along long rows.
    tiles = np.zeros_like(patches, shape=(step, step, n, A + down - 1, B + across - 1, C))
    for i in range(down):
        for j in range(across):
            piece = patches[i * step : (i + 1) * step, j * step : (j + 1) * step]
            tiles[: piece.shape[0], : piece.shape[1], :, i : i + A, j : j + B] += piece
    return tiles
