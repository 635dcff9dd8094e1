"""A grid of small images."""

import math
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np


def show_images(
    images: np.ndarray | Sequence[np.ndarray],
    titles: Sequence[object] | np.ndarray | None = None,
    columns: int = 10,
) -> None:
    """Show images of shape (H, W, 3) or (H, W) in rows of `columns`, each under its title.

    uint8 images are shown as they are. Any other kind, such as weights or centred pixels, is stretched so
    that each image's smallest value is black and its largest is white.
    """
    if titles is not None and len(titles) != len(images):
        raise ValueError(f"There are {len(images)} images but {len(titles)} titles.")
    columns = max(1, min(columns, len(images)))
    rows = max(1, math.ceil(len(images) / columns))
    side = min(1.6, 9 / columns)
    title_lines = 0 if titles is None else 1 + max((str(title).count("\n") for title in titles), default=0)
    size = (side * columns, (side + 0.18 * title_lines) * rows)
    _, axes = plt.subplots(rows, columns, figsize=size, dpi=80, squeeze=False, layout="constrained")
    for ax in axes.flat:
        ax.set_axis_off()
    for index, image in enumerate(images):
        ax = axes.flat[index]
        ax.imshow(_as_bytes(np.asarray(image)), cmap="gray", vmin=0, vmax=255, interpolation="nearest")
        if titles is not None:
            ax.set_title(str(titles[index]), fontsize=9, parse_math=False)
    plt.show()


def _as_bytes(image: np.ndarray) -> np.ndarray:
    if image.dtype == np.uint8:
        return image
    shifted = image.astype(np.float64) - image.min()
    return np.round(255 * shifted / (shifted.max() or 1)).astype(np.uint8)
