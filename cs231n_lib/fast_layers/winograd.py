"""3x3 and 5x5 convolution with stride 1 by Winograd's method (Lavin and Gray, 2016).

Convolving is multiplying polynomials, and a product of polynomials is fixed by its values at enough points.
So evaluate a 6x6 patch and a 3x3 filter at 36 points, multiply there, and interpolate 4x4 outputs from the
products. That takes 36 multiplications for each pair of channels, where the definition takes 16 * 9 = 144.
A 5x5 filter takes an 8x8 patch, and 64 multiplications in place of 400.

Rounding errors reach 1e-6 of the largest output for 3x3 filters and 1e-5 for 5x5, so outputs that should tie
may differ slightly.
"""

from functools import cache

import numpy as np

TILE = 4
# For each size of filter; infinity is the last point. Points of like size keep the rounding errors small.
POINTS = {3: [0, 2 / 3, -2 / 3, 3 / 2, -3 / 2], 5: [0, 1, -1, 1 / 2, -1 / 2, 2, -2]}
# For each size of filter: with fewer channels than this, the transforms cost more than they save.
FEWEST_CHANNELS = {3: 16, 5: 8}


def _evaluation(points: list[float], terms: int) -> np.ndarray:
    """The matrix that evaluates a polynomial. Its "value" at infinity is its last coefficient."""
    return np.vstack([np.vander(points, terms, increasing=True), np.eye(terms)[-1]])


@cache
def _transforms(size: int, dtype: np.dtype) -> tuple[np.ndarray, ...]:
    """The matrices that take a flattened patch and filter to the points, and the products to a tile."""
    patch, filter_, tile = (_evaluation(POINTS[size], terms) for terms in (TILE + size - 1, size, TILE))
    along_one_axis = np.linalg.inv(patch).T, filter_, tile.T
    return tuple(np.kron(matrix, matrix).astype(dtype) for matrix in along_one_axis)


class Winograd:
    """Filters (F, C, size, size), with the methods of `Im2col`. Every step is a matrix product."""

    tile = TILE
    patches_per_block = 256

    def __init__(self, w: np.ndarray) -> None:
        F, C, size, _ = self.shape = w.shape
        self.patch = (TILE + size - 1,) * 2
        self.points = self.patch[0] ** 2
        self.from_patch, self.from_filter, self.to_tile = _transforms(size, w.dtype)
        self.filters = (self.from_filter @ w.reshape(F * C, -1).T).reshape(self.points, F, C)

    def forward(self, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = self.from_patch @ patches.reshape(self.points, -1)
        values = values.reshape(self.points, -1, patches.shape[-1])
        products = values @ self.filters.transpose(0, 2, 1)
        tiles = self.to_tile @ products.reshape(self.points, -1)
        return tiles.reshape(self.tile, self.tile, *patches.shape[2:5], -1), values

    def backward(self, dtiles: np.ndarray) -> np.ndarray:
        return (self.to_tile.T @ dtiles.reshape(self.tile**2, -1)).reshape(self.points, -1, dtiles.shape[-1])

    def patch_gradient(self, dproduct: np.ndarray, grid: tuple[int, ...]) -> np.ndarray:
        dvalues = dproduct @ self.filters
        return (self.from_patch.T @ dvalues.reshape(self.points, -1)).reshape(*self.patch, *grid, -1)

    def weight_sum(self, dproduct: np.ndarray, kept: np.ndarray) -> np.ndarray:
        return self.from_filter.T @ (dproduct.transpose(0, 2, 1) @ kept).reshape(self.points, -1)

    def weight_gradient(self, total: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(total.T).reshape(self.shape)
