"""Figures for the attention notebook."""

import math
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np


def show_weights(matrices: Mapping[str, np.ndarray]) -> None:
    """Draw named (T, S) matrices of attention weights side by side."""
    count = len(matrices)
    figure, axes = plt.subplots(1, count, figsize=(3 * count + 0.6, 2.9), dpi=80, layout="constrained")
    for ax, (title, weights) in zip(np.ravel(axes), matrices.items(), strict=True):
        image = ax.imshow(weights, vmin=0, vmax=1)
        ax.set(title=title, xlabel="key", ylabel="query")
    figure.colorbar(image, ax=axes, label="weight")
    plt.show()


def show_positions(encoding: np.ndarray) -> None:
    """Draw a position encoding (T, D), and the dot product of each pair of its rows."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2), dpi=80, layout="constrained")
    figure.colorbar(left.imshow(encoding, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto"))
    left.set(title="the encoding", xlabel="column", ylabel="position")
    figure.colorbar(right.imshow(encoding @ encoding.T))
    right.set(title="dot products of its rows", xlabel="position", ylabel="position")
    plt.show()


def show_attention(photo: np.ndarray, words: Sequence[str], weights: np.ndarray, columns: int = 12) -> None:
    """Show the photo, and then a copy for each word, lit where the model looked as it chose that word.

    `weights` is (words, cells), for a square grid of cells that covers the photo row by row. In each copy,
    the cell with the most weight has the photo's own brightness.
    """
    side = math.isqrt(weights.shape[1])
    columns = min(columns, len(words) + 1)
    rows = math.ceil((len(words) + 1) / columns)
    size = (1.1 * columns, 1.35 * rows)
    _, axes = plt.subplots(rows, columns, figsize=size, dpi=80, squeeze=False, layout="constrained")
    for ax in axes.flat:
        ax.set_axis_off()
    axes.flat[0].imshow(photo)
    for ax, word, cells in zip(axes.flat[1:], words, weights, strict=False):
        shade = np.zeros((side, side, 4))
        shade[:, :, 3] = 0.8 * (1 - cells / cells.max()).reshape(side, side)
        ax.imshow(shade, extent=ax.imshow(photo).get_extent(), interpolation="bilinear")
        ax.set_title(word, fontsize=10, parse_math=False)
    plt.show()
