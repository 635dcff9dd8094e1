"""`scoring_data.py FOLDER KIND...` makes a data cache that can score these kinds of model, and do no more.

Run it with the solved library on the path. Where one file holds both, what scoring never reads is replaced by
zeros, which take no room in a zip.
"""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from cs231n_lib import workspace
from cs231n_lib.data import DataError, cifar10, shapes
from cs231n_lib.data.cache import cache_root
from cs231n_lib.data.images import mapped_images

SPLITS = ("val", "test")


def place(path: Path, folder: Path) -> Path:
    target = folder / path.relative_to(cache_root())
    target.parent.mkdir(exist_ok=True)
    return target


def copy(paths: Iterable[Path], folder: Path) -> None:
    for path in paths:
        shutil.copyfile(path, place(path, folder))


def copy_rows(path: Path, folder: Path, rows: Iterable[slice]) -> None:
    whole = np.load(path, mmap_mode="r")
    part = np.lib.format.open_memmap(place(path, folder), "w+", whole.dtype, whole.shape)
    for kept in rows:
        part[kept] = whole[kept]
    part.flush()


def images(folder: Path) -> None:
    mapped_images("test")  # draws the shapes, or says how to fetch CIFAR-10
    if workspace.data_choice() == "shapes":
        return copy((cache_root() / shapes.NAME / f"{split}.npy" for split in SPLITS), folder)
    for name in ("images.npy", "labels.npy"):
        copy_rows(cache_root() / cifar10.NAME / name, folder, (cifar10.SPLITS[split] for split in SPLITS))


def captions(folder: Path) -> None:
    from cs231n_lib.coco_utils import load_split
    from cs231n_lib.data.captions.prepared import INDEX, folder_of

    names = {load_split(split).name for split in SPLITS}
    if workspace.data_choice() == "shapes":
        images(folder)
        for split in SPLITS:
            copy(cache_root().glob(f"{shapes.NAME}-captions-*-{split}-*/*.npy"), folder)
    else:
        home = folder_of(names.pop())
        copy([home / INDEX, home / "features.npy"], folder)
        copy_rows(home / "grids.npy", folder, [])


if __name__ == "__main__":
    try:
        for needed in {captions if kind == "captioner" else images for kind in sys.argv[2:]}:
            needed(Path(sys.argv[1]))
    except DataError as error:
        sys.exit(" ".join(str(error).split()))
