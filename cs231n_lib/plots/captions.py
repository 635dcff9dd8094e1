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
        "\n".join(_paragraph(label, each[index]) for label, each in captions.items())
        for index in range(len(photos))
    ]
    height = 1.9 + 0.17 * max(text.count("\n") + 1 for text in texts)
    size = (2.5 * columns, height * rows)
    _, axes = plt.subplots(rows, columns, figsize=size, dpi=80, squeeze=False, layout="constrained")
    for ax in axes.flat:
        ax.set_axis_off()
    for ax, photo, text in zip(axes.flat, photos, texts, strict=False):
        ax.imshow(photo)
        ax.text(-0.1, -0.04, text + "\n", va="top", fontsize=9, transform=ax.transAxes, parse_math=False)
    plt.show()


def _paragraph(label: str, caption: str | Sequence[str]) -> str:
    text = caption if isinstance(caption, str) else " ".join(caption)
    return textwrap.fill(f"{label}: {text}", 35, subsequent_indent="    ")
