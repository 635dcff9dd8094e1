"""Figures for the captioning notebook."""

import math
import textwrap
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np

COLUMN, PHOTO, LINE = 2.5, 1.9, 0.16  # in inches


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
    # Automatic layouts let long captions run under the next row, so everything is placed in inches.
    row_height = PHOTO + LINE * (2 + max(text.count("\n") for text in texts))
    width, height = COLUMN * columns, row_height * rows
    figure = plt.figure(figsize=(width, height), dpi=80)
    for index, (photo, text) in enumerate(zip(photos, texts, strict=True)):
        row, column = divmod(index, columns)
        left, bottom = column / columns, 1 - (row * row_height + PHOTO) / height
        ax = figure.add_axes((left, bottom, PHOTO / width, PHOTO / height), anchor="SW")
        ax.set_axis_off()
        ax.imshow(photo)
        figure.text(left, bottom - 0.05 / height, text, va="top", fontsize=9, parse_math=False)
    plt.show()


def _paragraph(label: str, caption: str | Sequence[str]) -> str:
    text = caption if isinstance(caption, str) else " ".join(caption)
    return textwrap.fill(f"{label}: {text}", 35, subsequent_indent="    ")
