"""The folder that holds a prepared set. It names no path, so it can be copied to any machine.

index.json          the format's version, the set's name, checksums, and each photo's row, split and captions
features.npy        float32 (rows, D)
grids.npy           uint8 (rows, cells, D): see split.LEVELS
thumbnails/ROW.jpg
skipped.txt         what was left out, and why
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cs231n_lib.data.cache import cache_root, open_arrays
from cs231n_lib.data.captions.split import SPLITS, CaptionSplit, Grids
from cs231n_lib.data.captions.words import tokenize
from cs231n_lib.data.errors import DataError

KIND = "cs231n captions"
FORMAT = 1  # raise it with any change to the files, or to how features are computed
INDEX = "index.json"
ARRAYS = ("features", "grids")


@dataclass(frozen=True)
class Photo:
    name: str
    row: int  # in the arrays; the row of a damaged photo is left unused
    split: str
    captions: list[str]


@dataclass(frozen=True)
class Index:
    name: str
    source: str  # the fingerprint of what it was made from
    checksums: dict[str, str]  # the SHA-256 of each of ARRAYS
    photos: list[Photo]

    def to_json(self) -> str:
        fields = vars(self) | {"photos": [vars(photo) for photo in self.photos]}
        return json.dumps({"kind": KIND, "format": FORMAT, **fields})


@dataclass(frozen=True)
class Thumbnails:
    """thumbnails[i] reads a uint8 image (H, W, 3)."""

    folder: Path
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> np.ndarray:
        from cs231n_lib.data.captions.photos import read_photo  # scoring a captioner needs no Pillow

        return read_photo(self.folder / thumbnail_name(int(self.rows[index])))


def thumbnail_name(row: int) -> str:
    return f"thumbnails/{row}.jpg"


def is_name(text: str) -> bool:
    return re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", text) is not None


def folder_of(name: str) -> Path:
    """Return where the cache keeps the set of this name."""
    return cache_root() / f"{name}-captions-v{FORMAT}"


def parse_index(content: bytes, where: object) -> Index:
    try:
        fields = json.loads(content)
        if fields["format"] != FORMAT:
            raise DataError(
                f"{where} is a prepared set of format {fields['format']!r}, and this library reads format "
                f"{FORMAT}. Use the library that prepared it, or prepare it again with this one."
            )
        photos = [Photo(**photo) for photo in fields["photos"]]
        index = Index(
            fields["name"], fields["source"], {key: fields["checksums"][key] for key in ARRAYS}, photos
        )
        if (
            is_name(index.name)
            and {photo.split for photo in photos} == set(SPLITS)
            and all(map(_sound, photos))
        ):
            return index
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise DataError(
        f"{where} is damaged. Get a fresh copy of its folder, or delete it and prepare the set again."
    )


def _sound(photo: Photo) -> bool:
    texts = photo.captions if isinstance(photo.captions, list) else []
    return type(photo.row) is int and photo.row >= 0 and {type(text) for text in texts} == {str}


def open_prepared(folder: Path) -> tuple[Index, np.ndarray, np.ndarray]:
    """Return a prepared set's index, and its features and packed grids, memory-mapped."""
    if not (folder / INDEX).is_file():
        raise DataError(f"{folder} has no {INDEX}, so it is not a prepared set. Make one with `data fetch`.")
    index = parse_index((folder / INDEX).read_bytes(), folder / INDEX)
    features, grids = open_arrays(folder, ARRAYS).values()
    fitting = grids.dtype == np.uint8 and grids.ndim == 3 and features.shape == grids.shape[::2]
    if not fitting or max(photo.row for photo in index.photos) >= len(features):
        raise DataError(
            f"The files in {folder} do not belong together. Delete that folder and fetch it again."
        )
    return index, features, grids


def read_split(folder: Path, split: str) -> CaptionSplit:
    index, features, grids = open_prepared(folder)
    photos = [photo for photo in index.photos if photo.split == split]
    rows = np.array([photo.row for photo in photos])
    references = [[tokenize(caption) for caption in photo.captions] for photo in photos]
    pooled = np.array(features[rows], np.float32)
    return CaptionSplit(index.name, pooled, Grids(grids, rows), references, Thumbnails(folder, rows))
