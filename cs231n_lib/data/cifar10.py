"""CIFAR-10 in the cache: 49,000 training, 1,000 validation and 10,000 test images."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cs231n_lib.data.cache import building, cache_root, open_arrays
from cs231n_lib.data.errors import DataError

NAME = "cifar10-v1"
CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
# The six batches are stored end to end, in their published order, with the test batch last.
SPLITS = {"train": slice(0, 49_000), "val": slice(49_000, 50_000), "test": slice(50_000, 60_000)}


def load(split: str) -> tuple[np.ndarray, np.ndarray]:
    """Return a split's images (N, 32, 32, 3) and labels (N,), memory-mapped. This never downloads."""
    folder = cache_root() / NAME
    if not folder.is_dir():
        raise DataError(
            f"CIFAR-10 is not in {cache_root()} yet. Run: python -m autograder data fetch cifar10"
        )
    arrays = open_arrays(folder, ["images", "labels"])
    return arrays["images"][SPLITS[split]], arrays["labels"][SPLITS[split]]


def prepare(sources: Sequence[Path] = ()) -> Path:
    """Fill the cache from the user's archives or folders, or else by download. Return its folder."""
    from cs231n_lib.data.cifar10_batches import read_batches
    from cs231n_lib.data.download import download

    folder = cache_root() / NAME
    if folder.is_dir():
        try:
            load("train")
            return folder
        except DataError:
            shutil.rmtree(folder)
    with building(folder) as scratch:

        def unpack(*paths: Path) -> None:
            images, labels = read_batches(paths)
            np.save(scratch / "images.npy", images)
            np.save(scratch / "labels.npy", labels)

        if sources:
            unpack(*sources)
        else:
            download("cifar10", verify=unpack).unlink()
    return folder
