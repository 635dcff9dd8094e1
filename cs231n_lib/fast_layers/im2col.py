"""Convolution as one matrix product: a row for each patch of the images, a column for each filter."""

import numpy as np

# With fewer channels than this, a pixel is too short a run of memory for NumPy to work along quickly.
FEW_CHANNELS = 8


class Im2col:
    """Filters (F, C, HH, WW) of any size and stride, as a matrix that maps a patch to a tile of outputs.

    A tile is usually one pixel. Neighbouring outputs read nearly the same pixels, though, so with few
    channels it pays to cut one larger patch for 2x2 outputs, and to hold four shifted copies of each filter.
    """

    def __init__(self, w: np.ndarray, stride: int, tile: int) -> None:
        F, C, HH, WW = self.shape = w.shape
        self.tile = tile
        self.patch = (HH + (tile - 1) * stride, WW + (tile - 1) * stride)
        self.shifts = [
            np.s_[i, j, :, i * stride : i * stride + HH, j * stride : j * stride + WW]
            for i, j in np.ndindex(tile, tile)
        ]
        copies = np.zeros((tile, tile, F, *self.patch, C), w.dtype)
        for shift in self.shifts:
            copies[shift] = w.transpose(0, 2, 3, 1)
        self.matrix = copies.reshape(tile * tile * F, -1)
        # A few megabytes, and never so few patches that reading the matrix takes most of the time.
        self.patches_per_block = max(512, 1_000_000 // sum(self.matrix.shape))

    def _rows(self, patches: np.ndarray) -> np.ndarray:
        return patches.transpose(2, 3, 4, 0, 1, 5).reshape(-1, self.matrix.shape[1])

    def forward(self, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the output tiles, and what `weight_sum` needs: the view, as the rows are far larger."""
        grid = patches.shape[2:5]
        if self.tile == 1:
            return (self._rows(patches) @ self.matrix.T).reshape(1, 1, *grid, -1), patches
        # Transposed, the product keeps each position of the tile in one piece of memory, ready for pooling.
        planes = (self.matrix @ self._rows(patches).T).reshape(self.tile, self.tile, -1, *grid)
        return planes.transpose(0, 1, 3, 4, 5, 2), patches

    def backward(self, dtiles: np.ndarray) -> np.ndarray:
        """Return the gradient of the matrix product, with a column for each patch."""
        return dtiles.transpose(0, 1, 5, 2, 3, 4).reshape(len(self.matrix), -1)

    def patch_gradient(self, dproduct: np.ndarray, grid: tuple[int, ...]) -> np.ndarray:
        C = self.shape[1]
        if C < FEW_CHANNELS:
            return (self.matrix.T @ dproduct).reshape(*self.patch, C, *grid).transpose(0, 1, 3, 4, 5, 2)
        by_position = self.matrix.reshape(len(self.matrix), -1, C).transpose(1, 0, 2)
        return (dproduct.T @ by_position).reshape(*self.patch, *grid, C)

    def weight_sum(self, dproduct: np.ndarray, kept: np.ndarray) -> np.ndarray:
        return dproduct @ self._rows(kept)

    def weight_gradient(self, total: np.ndarray) -> np.ndarray:
        F, C = self.shape[:2]
        copies = total.reshape(self.tile, self.tile, F, *self.patch, C)
        dw = np.zeros(self.shape, total.dtype)
        for shift in self.shifts:
            dw += copies[shift].transpose(0, 3, 1, 2)
        return dw
