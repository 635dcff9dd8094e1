"""Running the network over a set's photos, a few at a time, in a way that can be stopped and resumed."""

import io
import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cs231n_lib.data.captions.photos import decode_photo, thumbnail
from cs231n_lib.data.captions.prepared import thumbnail_name
from cs231n_lib.data.captions.sources import File
from cs231n_lib.data.captions.split import pack_grids
from cs231n_lib.pretrained.network import BATCH, Network

PROGRESS = "progress.json"


def extract(files: Sequence[File], network: Network, folder: Path) -> set[int]:
    """Write row i of the folder's arrays, and its thumbnail, from files[i]. Return the rows of damaged files.

    It carries on from the folder's record of progress, which the caller deletes when all is finished.
    """
    try:
        done, damaged = json.loads((folder / PROGRESS).read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        done, damaged = 0, []
        _start(folder, len(files), network)

    with tqdm(desc="Computing features", total=len(files), initial=done, unit=" photos", leave=False) as bar:
        for first in range(done, len(files), BATCH):
            rows = range(first, min(first + BATCH, len(files)))
            photos = {row: photo for row in rows if (photo := _decode(files[row])) is not None}
            damaged += [row for row in rows if row not in photos]
            if photos:
                grids = network.grids(photos.values())
                _write_rows(folder / "features.npy", list(photos), grids.mean(axis=1))
                _write_rows(folder / "grids.npy", list(photos), pack_grids(grids))
            for row, photo in photos.items():
                thumbnail(photo).save(folder / thumbnail_name(row), quality=80)
            record = folder / f"{PROGRESS}.new"
            record.write_text(json.dumps([rows.stop, damaged]), encoding="utf-8")
            record.replace(folder / PROGRESS)
            bar.update(len(rows))
    return set(damaged)


def _start(folder: Path, count: int, network: Network) -> None:
    (folder / thumbnail_name(0)).parent.mkdir(parents=True, exist_ok=True)
    _, cells, depth = network.grids([np.zeros((1, 1, 3), np.uint8)]).shape
    np.lib.format.open_memmap(folder / "features.npy", "w+", np.float32, (count, depth))
    np.lib.format.open_memmap(folder / "grids.npy", "w+", np.uint8, (count, cells, depth))


def _decode(file: File) -> np.ndarray | None:
    try:
        return decode_photo(io.BytesIO(file.read()))
    except MemoryError:
        raise  # no fault of the photo's
    except Exception:
        return None


def _write_rows(path: Path, rows: list[int], values: np.ndarray) -> None:
    stored = np.load(path, mmap_mode="r")
    # Not written through the memory map, where a full disk kills the process instead of raising an error.
    with path.open("r+b") as file:
        for row, value in zip(rows, values, strict=True):
            file.seek(stored.offset + row * stored.strides[0])
            file.write(value.astype(stored.dtype).tobytes())
        file.flush()
        os.fsync(file.fileno())  # the record of progress must never get ahead of the data
