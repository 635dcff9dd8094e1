"""Figures for the captioning notebook."""

import math
import textwrap
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np


def show_captions(photos: Sequence[np.ndarray], captions: Mapping[str, Sequence], columns: int = 4) -> None:
    """Show photos with captions under them.

    `captions` maps a label, such as "model", to a caption for each photo: a string or a list of words.
    """
    columns = min(columns, len(photos))
    rows = math.ceil(len(photos) / columns)
    texts = [
        "\n".join(textwrap.fill(f"{label}: {_as_text(each[index])}", 36) for label, each in captions.items())
        for index in range(len(photos))
    ]
    height = 1.8 + 0.16 * max(text.count("\n") + 1 for text in texts)
    size = (2.5 * columns, height * rows)
    _, axes = plt.subplots(rows, columns, figsize=size, dpi=80, squeeze=False, layout="constrained")
    for ax in axes.flat:
        ax.set_axis_off()
    for ax, photo, text in zip(axes.flat, photos, texts, strict=False):
        ax.imshow(photo)
        ax.text(0.5, -0.04, text, ha="center", va="top", fontsize=9, transform=ax.transAxes, parse_math=False)
    plt.show()


def show_losses(histories: Mapping[str, Sequence[float]]) -> None:
    """Plot named histories of the training loss on a logarithmic axis."""
    _, ax = plt.subplots(figsize=(6.5, 3), dpi=80, layout="constrained")
    for label, history in histories.items():
        ax.semilogy(history, label=label)
    ax.set(xlabel="update", ylabel="loss per caption")
    ax.legend()
    plt.show()


def _as_text(caption: str | Sequence[str]) -> str:
    return caption if isinstance(caption, str) else " ".join(caption)
