"""Pictures of convolutions, their filters and their outputs."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from cs231n_lib.data import class_names
from cs231n_lib.plots.images import show_images


def _grid(ax: Axes, cells: np.ndarray, title: str, labels: tuple[str, str], first: int = 0) -> None:
    """Draw a table of colours, with a line between cells, numbered from `first`."""
    rows, columns = cells.shape[:2]
    ax.pcolormesh(np.arange(columns) + first, np.arange(rows) + first, cells, edgecolors="white", linewidth=1)
    ax.set(xticks=np.arange(columns) + first, yticks=np.arange(rows) + first, aspect="equal")
    ax.set(title=title, xlabel=labels[0], ylabel=labels[1], frame_on=False)
    ax.tick_params(length=0)
    ax.invert_yaxis()


def show_windows(size: int, filter_size: int, stride: int, pad: int) -> None:
    """Draw a padded image and a convolution's output, with three windows in the colours of their outputs."""
    image = np.full((size + 2 * pad, size + 2 * pad, 3), 0.93)
    image[pad : pad + size, pad : pad + size] = 0.75
    starts = range(-pad, size + pad - filter_size + 1, stride)
    output = np.full((len(starts), len(starts), 3), 0.75)

    _, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6), dpi=80, layout="constrained", width_ratios=(3, 2))
    _grid(left, image, f"input, with pad={pad} in pale grey", ("column", "row"), first=-pad)
    for (i, j), colour in zip(
        [(0, 0), (0, min(1, len(starts) - 1)), (-1, -1)], plt.get_cmap("tab10")(range(3)), strict=True
    ):
        output[i, j] = colour[:3]
        corner = (starts[j] - 0.45, starts[i] - 0.45)
        left.add_patch(
            Rectangle(corner, filter_size - 0.1, filter_size - 0.1, ec=colour, fc=(*colour[:3], 0.25), lw=2)
        )
    _grid(right, output, f"output of a {filter_size}×{filter_size} filter, stride={stride}", ("j", "i"))
    plt.show()


def show_shared_statistics(N: int = 4, C: int = 6, G: int = 2) -> None:
    """Draw which feature maps each norm standardises together with the first map of the first image."""
    _, axes = plt.subplots(1, 3, figsize=(9, 2.5), dpi=80, layout="constrained")
    norms = {"batch norm": (N, 1), "layer norm": (1, C), f"group norm, G={G}": (1, C // G)}
    for ax, (title, (images, channels)) in zip(axes, norms.items(), strict=True):
        cells = np.full((N, C, 3), 0.85)
        cells[:images, :channels] = plt.get_cmap("tab10")(0)[:3]
        _grid(ax, cells, title, ("channel", "image"))
    plt.show()


def show_responses(images: np.ndarray, maps: np.ndarray, titles: Sequence[str]) -> None:
    """Show each image (H, W, 3) beside its maps (F, H', W'): positive in red and negative in blue.

    A filter's maps share one scale, so a column can be compared from image to image.
    """
    N, F = maps.shape[:2]
    side = min(1.5, 10 / (F + 1))
    _, axes = plt.subplots(
        N, F + 1, figsize=(side * (F + 1), side * N + 0.3), dpi=80, squeeze=False, layout="constrained"
    )
    for n, row in enumerate(axes):
        row[0].imshow(images[n], interpolation="nearest")
        for f, ax in enumerate(row[1:]):
            limit = np.percentile(np.abs(maps[:, f]), 99.5) or 1
            ax.imshow(maps[n, f], cmap="RdBu_r", vmin=-limit, vmax=limit, interpolation="nearest")
    for ax, title in zip(axes[0], ["image", *titles], strict=True):
        ax.set_title(title, fontsize=9)
    for ax in axes.flat:
        ax.set(xticks=[], yticks=[])
    plt.show()


def show_filters(w: np.ndarray) -> None:
    """Show filters (F, 3, HH, WW) as colour images, each at full contrast, with zero as mid-grey."""
    largest = np.abs(w).max(axis=(1, 2, 3), keepdims=True)
    images = (127.5 + 127.5 * w / np.where(largest > 0, largest, 1)).astype(np.uint8).transpose(0, 2, 3, 1)
    show_images(images, range(len(w)), columns=16)


def show_influence(gradients: Mapping[str, np.ndarray]) -> None:
    """Show, for each title, how much each pixel (H, W) affects one unit. Pixels with no effect are white."""
    _, axes = plt.subplots(
        1, len(gradients), figsize=(3.1 * len(gradients), 3), dpi=80, squeeze=False, layout="constrained"
    )
    for ax, (title, gradient) in zip(axes[0], gradients.items(), strict=True):
        drawn = ax.imshow(
            np.ma.masked_equal(gradient / gradient.max(), 0), vmin=0, vmax=1, interpolation="nearest"
        )
        ax.set(xlabel="column", ylabel="row")
        ax.set_title(title, fontsize=10)
    plt.colorbar(drawn, ax=axes[0], label="influence, as a share of the largest", shrink=0.85)
    plt.show()


def show_mistakes(images: np.ndarray, y: np.ndarray, predicted: np.ndarray, count: int = 16) -> None:
    """Show the first images that were labelled wrongly."""
    wrong = np.flatnonzero(predicted != y)[:count]
    if not len(wrong):
        print("There are no mistakes to show.")
        return
    names = class_names()
    show_images(images[wrong], [f"{names[y[k]]},\nnot {names[predicted[k]]}" for k in wrong], columns=8)
