"""Figures for looking inside a network."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from cs231n_lib.pretrained.network import Network


def _grid(rows: int, columns: int) -> Any:
    side = min(2.6, 10 / columns)
    size = (side * columns, (side + 0.25) * rows)
    _, axes = plt.subplots(rows, columns, figsize=size, dpi=90, squeeze=False, layout="constrained")
    for ax in axes.flat:
        ax.set_axis_off()
    return axes


def _draw(ax: Any, image: np.ndarray, title: str, **style: Any) -> None:
    ax.imshow(image, interpolation="nearest" if len(image) < 100 else "antialiased", **style)
    ax.set_title(title, fontsize=9, parse_math=False)


def show_pictures(pictures: Mapping[str, np.ndarray], columns: int = 4) -> None:
    """Show uint8 images, large enough to study, each under its name."""
    columns = min(columns, len(pictures))
    axes = _grid(-(-len(pictures) // columns), columns)
    for ax, (title, picture) in zip(axes.flat, pictures.items(), strict=False):
        _draw(ax, picture, title)
    plt.show()


def show_saliency(X: np.ndarray, y: np.ndarray, maps: Mapping[str, np.ndarray], model: Network) -> None:
    """Show preprocessed images under their classes, and below them a row for each named set of maps."""
    axes = _grid(1 + len(maps), len(X))
    for ax, image, label in zip(axes[0], model.deprocess(X), y, strict=True):
        _draw(ax, image, model.class_names[label])
    for row, (title, saliencies) in zip(axes[1:], maps.items(), strict=True):
        for ax, saliency in zip(row, saliencies, strict=True):
            # A few pixels are far above the rest, and would leave the map nearly black.
            low, high = np.quantile(saliency, [0.05, 0.995])
            _draw(ax, saliency, title, cmap="inferno", vmin=low, vmax=high)
    plt.show()


def show_fooling(X: np.ndarray, X_fooling: np.ndarray, model: Network) -> None:
    """Show an image, its fooling image, their difference, and the effect of as much random noise."""
    change = X_fooling - X
    noise = np.random.default_rng(0).standard_normal(X.shape)
    inputs = np.concatenate([X, X_fooling, X + noise * np.linalg.norm(change) / np.linalg.norm(noise)])
    names = [model.class_names[label] for label in model.forward(inputs)[0].argmax(axis=1)]
    original, fooling, noisy = model.deprocess(inputs)
    levels = 255 * model.std * change[0].transpose(1, 2, 0)
    pictures = {
        f"original: {names[0]}": original,
        f"fooling image: {names[1]}": fooling,
        "the change, 10 times stronger": (128 + 10 * levels).clip(0, 255).astype(np.uint8),
        f"as much random noise: {names[2]}": noisy,
    }
    show_pictures(pictures)
    print(f"The colour values moved by {np.abs(levels).mean():.1f} on average, on a scale from 0 to 255.")


def show_transfer(per_class: Sequence[int], accuracies: Mapping[str, Sequence[float]]) -> None:
    """Plot each method's validation accuracy against the number of training examples of each class."""
    figure, ax = plt.subplots(figsize=(6, 3.6), dpi=80, layout="constrained")
    for label, values in accuracies.items():
        ax.plot(per_class, values, "o-", label=label)
    ax.axhline(0.1, color="grey", linestyle=":", label="guessing")
    ax.set(
        xscale="log", xlabel="training examples of each class", ylabel="validation accuracy", ylim=(0, 1.03)
    )
    ax.set_xticks(per_class, [str(count) for count in per_class])
    ax.minorticks_off()
    figure.legend(loc="outside upper center", ncols=3, fontsize=8)
    plt.show()
