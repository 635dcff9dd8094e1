"""Figures for the notebook on preprocessing and features."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection

from cs231n_lib.features import CELL, ORIENTATIONS, color_histogram_hsv, hog_feature


def show_clouds(clouds: Mapping[str, np.ndarray]) -> None:
    """Scatter versions (N, 2) of the same points. Each point keeps its colour from one to the next."""
    first = next(iter(clouds.values()))
    across, up = (first - np.median(first, axis=0)).T
    colours = np.arctan2(up, across).argsort().argsort()  # by rank, so that a thin cloud uses every hue
    size = (2.4 * len(clouds), 2.7)
    _, axes = plt.subplots(1, len(clouds), figsize=size, dpi=80, layout="constrained", squeeze=False)
    for ax, (title, points) in zip(axes.flat, clouds.items(), strict=True):
        reach = 1.05 * np.abs(points).max()
        ax.axhline(0, color="lightgrey", zorder=0)
        ax.axvline(0, color="lightgrey", zorder=0)
        ax.scatter(*points.T, c=colours, s=5, cmap="hsv")
        ax.set(title=title, xlabel="feature 0", ylabel="feature 1", aspect="equal")
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach))
    plt.show()


def show_spectrum(variances: np.ndarray) -> None:
    """Plot the variance along each component, and the share of the total that the first k hold."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 2.8), dpi=80, layout="constrained")
    ranks = np.arange(1, len(variances) + 1)
    left.loglog(ranks, variances)
    left.set(xlabel="component", ylabel="variance")
    right.semilogx(ranks, 100 * np.cumsum(variances) / np.sum(variances))
    right.set(xlabel="components kept", ylabel="share of the variance (%)", ylim=(0, 102))
    left.grid(alpha=0.3)
    right.grid(alpha=0.3)
    plt.show()


def show_rows(rows: Mapping[str, np.ndarray]) -> None:
    """Show named rows of grey images, each (N, 1024). Every image is stretched from black to white."""
    count = len(next(iter(rows.values())))
    size = (0.85 * count + 1.3, 0.85 * len(rows))
    _, axes = plt.subplots(len(rows), figsize=size, dpi=80, layout="constrained", squeeze=False)
    for ax, (title, flat) in zip(axes.flat, rows.items(), strict=True):
        # Percentiles, so that one extreme pixel does not turn the rest of an image grey.
        low, high = np.percentile(flat, [1, 99], axis=1, keepdims=True)
        images = ((flat - low) / np.maximum(high - low, 1e-12)).reshape(-1, 32, 32)
        spaced = np.pad(images, ((0, 0), (0, 0), (1, 1)), constant_values=1)
        ax.imshow(np.concatenate(spaced, axis=1), cmap="gray", vmin=0, vmax=1, interpolation="nearest")
        ax.set(xticks=[], yticks=[], frame_on=False)
        ax.set_ylabel(title, rotation=0, ha="right", va="center")
    plt.show()


def show_features(images: np.ndarray) -> None:
    """Show each image above its HOG, drawn as strokes along the edges, and its histogram of hues."""
    size = (1.45 * len(images) + 0.4, 4.3)
    _, axes = plt.subplots(3, len(images), figsize=size, dpi=80, layout="constrained", squeeze=False)
    for (top, middle, bottom), image in zip(axes.T, images, strict=True):
        top.imshow(image, interpolation="nearest")
        top.set(xticks=[], yticks=[])
        middle.add_collection(_strokes(hog_feature(image).reshape(-1, len(image) // CELL, ORIENTATIONS)))
        middle.set(xlim=(0, 32), ylim=(32, 0), xticks=[], yticks=[], aspect="equal", facecolor="black")
        hues = (np.arange(10) + 0.5) / 10
        bottom.bar(360 * hues, color_histogram_hsv(image), width=36, color=plt.get_cmap("hsv")(hues))
        bottom.set(xlabel="hue (degrees)", xticks=[0, 180, 360], ylim=(0, 1))
        bottom.label_outer()
    for ax, label in zip(axes[:, 0], ("image", "HOG", "share of pixels"), strict=True):
        ax.set_ylabel(label)
    plt.show()


def _strokes(cells: np.ndarray) -> LineCollection:
    row, column, direction = np.indices(cells.shape).reshape(3, -1)
    centres = (np.column_stack([column, row]) + 0.5) * CELL
    angle = direction * np.pi / ORIENTATIONS + np.pi / 2  # an edge runs across its gradient
    half = 0.47 * CELL * np.column_stack([np.cos(angle), np.sin(angle)])
    brightness = (cells.ravel() / (cells.max() or 1)) ** 3
    colours = np.column_stack([np.ones((cells.size, 3)), brightness])
    return LineCollection(list(np.stack([centres - half, centres + half], axis=1)), colors=colours)


def show_race(steps: Sequence[int], accuracies: Mapping[str, Sequence[float]]) -> None:
    """Plot validation accuracy against the number of SGD steps, a line for each run."""
    _, ax = plt.subplots(figsize=(6.5, 3.3), dpi=80, layout="constrained")
    for label, values in accuracies.items():
        ax.plot(steps, 100 * np.array(values), marker=".", label=label)
    ax.set(xlabel="SGD steps", ylabel="validation accuracy (%)")
    ax.legend()
    plt.show()
