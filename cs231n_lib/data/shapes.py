"""The built-in data set: 10,000 training, 1,000 validation and 2,000 test scenes, drawn on first use."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cs231n_lib.data.cache import cache_root, cached_arrays
from cs231n_lib.data.errors import DataError
from cs231n_lib.data.painting import paint
from cs231n_lib.data.scenes import ATTRIBUTES, COUNTS, scene_attributes

NAME = "shapes-v1"  # raise the version with any change to the pictures
CLASSES = ATTRIBUTES["shape"]


def load(split: str) -> tuple[np.ndarray, np.ndarray]:
    """Return a split's images (N, 32, 32, 3) and labels (N,)."""
    images = cached_arrays(NAME, lambda: {name: paint(name) for name in COUNTS})
    return images[split], scene_attributes(split)["shape"]


def prepare(sources: Sequence[Path] = ()) -> Path:
    """Draw the scenes now, and return their folder in the cache."""
    if sources:
        raise DataError("The shapes are drawn by the library, not read from a file. Leave out the path.")
    load("train")
    if not (cache_root() / NAME).is_dir():
        raise OSError("nothing can be written there")
    return cache_root() / NAME
