"""Decision regions of classifiers on points in the plane."""

import math
from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap

# Told apart by shape too, for readers who cannot tell the colours apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73")
MARKERS = ("o", "s", "^")
GRID = 120


def show_regions(
    classifiers: Mapping[str, Callable[[np.ndarray], np.ndarray]],
    X: np.ndarray,
    y: np.ndarray,
    columns: int = 3,
) -> None:
    """Draw the points X, (N, 2), of three classes, over the labels that each titled function predicts."""
    reach = 1.1 * np.max(np.abs(X))
    ticks = np.linspace(-reach, reach, GRID)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    rows = math.ceil(len(classifiers) / columns)
    _, axes = plt.subplots(
        rows, columns, figsize=(3 * columns, 3.4 * rows), dpi=80, squeeze=False, layout="constrained"
    )
    for ax in axes.flat[len(classifiers) :]:
        ax.set_axis_off()
    for ax, (title, predict) in zip(axes.flat, classifiers.items(), strict=False):
        labels = np.reshape(predict(grid), (GRID, GRID))
        ax.pcolormesh(ticks, ticks, labels, cmap=ListedColormap(COLOURS), vmin=0, vmax=2, alpha=0.3)
        for label, (colour, marker) in enumerate(zip(COLOURS, MARKERS, strict=True)):
            ax.scatter(*X[y == label].T, s=16, color=colour, marker=marker, edgecolor="black", linewidth=0.4)
        ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
        ax.set_title(title, fontsize=10)
    plt.show()
