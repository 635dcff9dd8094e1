"""One split of a set of captioned photos, whatever its source."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

SPLITS = ("train", "val", "test")
# Grids are kept as a byte per number. The bytes are spaced as squares, since most activations are small.
LEVELS = (np.arange(256, dtype=np.float32) / 24) ** 2


def pack_grids(grids: np.ndarray) -> np.ndarray:
    """Return, for each activation, the uint8 index of a neighbouring value in LEVELS."""
    return np.rint(np.sqrt(grids / LEVELS[1])).clip(0, 255).astype(np.uint8)


@dataclass(frozen=True)
class Grids:
    """Acts as a float32 array (photos, cells, D), but unpacks only the photos that are asked for."""

    packed: np.ndarray
    rows: np.ndarray  # where each photo is in `packed`

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.rows), *self.packed.shape[1:])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, photos: int | slice | Sequence[int] | np.ndarray) -> np.ndarray:
        return LEVELS.take(self.packed[self.rows[photos]])


class Photos(Protocol):
    """photos[i] is a uint8 image (H, W, 3)."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Any: ...


@dataclass(frozen=True)
class CaptionSplit:
    name: str  # of the whole set, such as "flickr8k"
    features: np.ndarray  # float32 (photos, D): the mean of each photo's grid
    grids: Grids  # the cells go row by row, and cover the whole photo
    references: list[list[list[str]]]  # for each photo, its captions as lists of words
    photos: Photos
