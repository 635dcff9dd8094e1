"""3x3 and 5x5 convolution with stride 1 by Winograd's method (Lavin and Gray, 2016).

Convolving is multiplying polynomials, and a product of polynomials is fixed by its values at enough points.
So evaluate a 6x6 patch and a 3x3 filter at 36 points, multiply there, and interpolate 4x4 outputs from the
products. That takes 36 multiplications for each pair of channels, where the definition takes 16 * 9 = 144.
The same patch gives 2x2 outputs of a 5x5 filter.

Rounding errors are a few times those of a plain sum, so outputs that should tie may differ in the last digit.
"""

from functools import cache

import numpy as np

# Infinity is the sixth point. Points of about the same size keep the rounding errors small.
POINTS = np.array([0, 2 / 3, -2 / 3, 3 / 2, -3 / 2])
# For each size of filter: with fewer channels than this, the transforms cost more than they save.
FEWEST_CHANNELS = {3: 16, 5: 24}


def _evaluation(terms: int) -> np.ndarray:
    """The (6, terms) matrix that evaluates a polynomial. Its "value" at infinity is its last coefficient."""
    return np.vstack([np.vander(POINTS, terms, increasing=True), np.eye(terms)[-1]])


@cache
def _transforms(size: int, dtype: np.dtype) -> tuple[np.ndarray, ...]:
    """The matrices for a flattened patch (36, 36), filter (36, size**2) and output tile (tile**2, 36)."""
    along_one_axis = np.linalg.inv(_evaluation(6)).T, _evaluation(size), _evaluation(7 - size).T
    return tuple(np.kron(matrix, matrix).astype(dtype) for matrix in along_one_axis)


class Winograd:
    """Filters (F, C, size, size), with the methods of `Im2col`. Every step is a matrix product."""

    patch = (6, 6)
    patches_per_block = 256

    def __init__(self, w: np.ndarray) -> None:
        F, C, size, _ = self.shape = w.shape
        self.tile = 7 - size
        self.from_patch, self.from_filter, self.to_tile = _transforms(size, w.dtype)
        self.filters = (self.from_filter @ w.reshape(F * C, -1).T).reshape(36, F, C)

    def forward(self, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = (self.from_patch @ patches.reshape(36, -1)).reshape(36, -1, patches.shape[-1])
        products = values @ self.filters.transpose(0, 2, 1)
        tiles = self.to_tile @ products.reshape(36, -1)
        return tiles.reshape(self.tile, self.tile, *patches.shape[2:5], -1), values

    def backward(self, dtiles: np.ndarray) -> np.ndarray:
        return (self.to_tile.T @ dtiles.reshape(self.tile**2, -1)).reshape(36, -1, dtiles.shape[-1])

    def patch_gradient(self, dproduct: np.ndarray, grid: tuple[int, ...]) -> np.ndarray:
        dvalues = dproduct @ self.filters
        return (self.from_patch.T @ dvalues.reshape(36, -1)).reshape(6, 6, *grid, -1)

    def weight_sum(self, dproduct: np.ndarray, kept: np.ndarray) -> np.ndarray:
        return self.from_filter.T @ (dproduct.transpose(0, 2, 1) @ kept).reshape(36, -1)

    def weight_gradient(self, total: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(total.T).reshape(self.shape)
