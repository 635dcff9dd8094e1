"""Figures for the SVM and softmax notebooks."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np

from cs231n_lib.data import class_names
from cs231n_lib.plots.images import show_images


def show_curves(
    x: Sequence[float] | np.ndarray,
    curves: Mapping[str, Sequence[float] | np.ndarray],
    xlabel: str,
    ylabel: str,
    xscale: str = "linear",
    yscale: str = "linear",
) -> None:
    """Plot named curves over the same x. A scale is "linear" or "log"."""
    _, ax = plt.subplots(figsize=(6.5, 3.3), dpi=80, layout="constrained")
    for label, y in curves.items():
        ax.plot(x, y, label=label)
    ax.set(xlabel=xlabel, ylabel=ylabel, xscale=xscale, yscale=yscale)
    ax.grid(alpha=0.3)
    ax.legend(framealpha=0.9)
    plt.show()


def show_search(results: Mapping[tuple[float, float], float]) -> None:
    """Draw a table of validation accuracies, from 0 to 1, by (learning rate, reg)."""
    if not results:
        raise ValueError("results is empty. Store each run as results[learning_rate, reg] = accuracy.")
    rates, regs = (sorted(set(values)) for values in zip(*results, strict=True))
    table = np.array([[results.get((rate, reg), np.nan) for rate in rates] for reg in regs])
    _, ax = plt.subplots(
        figsize=(2.5 + 0.7 * len(rates), 1.2 + 0.45 * len(regs)), dpi=80, layout="constrained"
    )
    _table(ax, 100 * table, [f"{rate:.2g}" for rate in rates], [f"{reg:.2g}" for reg in regs], ".1f")
    ax.set(xlabel="learning rate", ylabel="reg", title="validation accuracy (%)")
    plt.show()


def show_confusion(y: np.ndarray, y_pred: np.ndarray) -> None:
    """Draw, for each true class, the percentage of its images that got each label."""
    names = class_names()
    counts = np.zeros((len(names), len(names)))
    np.add.at(counts, (y, y_pred.astype(int)), 1)
    _, ax = plt.subplots(figsize=(5.6, 4.8), dpi=80, layout="constrained")
    _table(ax, 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), names, names, ".0f")
    ax.tick_params(axis="x", labelrotation=90)
    ax.set(xlabel="predicted class", ylabel="true class", title="% of each true class")
    plt.show()


def show_templates(W: np.ndarray) -> None:
    """Show each column of W, (3073, 10), as an image, without its bias."""
    show_images(W[:-1].T.reshape(-1, 32, 32, 3), class_names())


def _table(ax: plt.Axes, values: np.ndarray, columns: Sequence[str], rows: Sequence[str], style: str) -> None:
    ax.imshow(values, cmap="Blues", aspect="auto")
    dark = 0.4 * np.nanmin(values) + 0.6 * np.nanmax(values)
    for (row, column), value in np.ndenumerate(values):
        if np.isfinite(value):
            colour = "white" if value > dark else "black"
            ax.text(column, row, format(value, style), ha="center", va="center", color=colour, fontsize=9)
    ax.set_xticks(range(len(columns)), columns)
    ax.set_yticks(range(len(rows)), rows)
