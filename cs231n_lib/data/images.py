"""Labelled 32x32 colour images from whichever data set this library was set up for."""

from types import ModuleType

import numpy as np

from cs231n_lib import workspace
from cs231n_lib.data import cifar10, shapes

SPLITS = ("train", "val", "test")


def chosen() -> ModuleType:
    """Return the module of the chosen data set. Each has NAME, CLASSES and load(split)."""
    return cifar10 if workspace.data_choice() == "real" else shapes


def class_names() -> tuple[str, ...]:
    """Return the names of the ten classes, in the order of their labels."""
    return chosen().CLASSES


def mapped_images(split: str) -> tuple[np.ndarray, np.ndarray]:
    """Like `load_images`, but the arrays are read-only, and read from disk only where they are used."""
    if split not in SPLITS:
        raise ValueError(f"The split must be 'train', 'val' or 'test', not {split!r}.")
    return chosen().load(split)


def load_images(split: str, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return the first `count` images of "train", "val" or "test" (all of them if None), with labels.

    The images are uint8 of shape (N, 32, 32, 3): row, column, then red, green and blue from 0 to 255.
    The labels are int64 of shape (N,), from 0 to 9. Both arrays are yours to change.
    """
    images, labels = mapped_images(split)
    if count is not None and not 0 <= count <= len(images):
        raise ValueError(
            f"The {split} split of this data has {len(images):,} images, but {count:,} were asked for."
        )
    return np.array(images[:count]), np.array(labels[:count])
