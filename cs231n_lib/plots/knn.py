"""Figures for the k-nearest-neighbour notebook."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np

from cs231n_lib.data import class_names
from cs231n_lib.plots.images import show_images


def show_classes(images: np.ndarray, labels: np.ndarray, rows: int = 3) -> None:
    """Show the first few images of each class, a column to a class."""
    names = class_names()
    firsts = np.column_stack([np.flatnonzero(labels == label)[:rows] for label in range(len(names))]).ravel()
    show_images(images[firsts], [names[label] for label in labels[firsts]], columns=len(names))


def show_distances(dists: np.ndarray) -> None:
    """Draw a matrix of distances, a row for each query."""
    figure, ax = plt.subplots(figsize=(9, 2.6), dpi=80, layout="constrained")
    figure.colorbar(ax.imshow(dists, aspect="auto", interpolation="nearest"), label="distance")
    ax.set(xlabel="training image", ylabel="query image")
    plt.show()


def show_neighbours(
    dists: np.ndarray,
    queries: np.ndarray,
    query_labels: np.ndarray,
    images: np.ndarray,
    labels: np.ndarray,
    count: int = 9,
) -> None:
    """Show a row for each row of dists: the query image, then the training images nearest to it."""
    names = class_names()
    shown, titles = [], []
    for row, query, label in zip(dists, queries, query_labels, strict=False):
        ranked = sorted(range(len(row)), key=row.__getitem__)[:count]
        shown += [query, *images[ranked]]
        titles += [f"[{names[label]}]", *(names[labels[index]] for index in ranked)]
    show_images(shown, titles, columns=count + 1)


def show_cross_validation(k_choices: Sequence[int], accuracies: np.ndarray) -> None:
    """Plot each fold's accuracy against k, and their mean."""
    _, ax = plt.subplots(figsize=(6.5, 3.4), dpi=80, layout="constrained")
    ks = np.repeat(k_choices, accuracies.shape[1])
    ax.scatter(ks, 100 * accuracies.ravel(), s=14, color="grey", label="one fold")
    ax.plot(k_choices, 100 * accuracies.mean(axis=1), marker="o", label="mean of the folds")
    ax.set(xscale="log", xlabel="k (logarithmic scale)", ylabel="held-out accuracy (%)")
    ax.set_xticks(k_choices, [str(k) for k in k_choices])
    ax.minorticks_off()
    ax.legend()
    plt.show()
