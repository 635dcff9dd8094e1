"""Installing a set that someone else prepared, from its folder or a zip of it."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from cs231n_lib.data.cache import building
from cs231n_lib.data.captions.prepared import (
    ARRAYS,
    INDEX,
    KIND,
    Index,
    open_prepared,
    parse_index,
    thumbnail_name,
)
from cs231n_lib.data.captions.sources import ARCHIVE_ERRORS, File
from cs231n_lib.data.download import file_sha256
from cs231n_lib.data.errors import DataError


def find_handout(name: str, files: Sequence[File]) -> tuple[Index, dict[str, File]] | None:
    """Return the prepared set among the files, if there is one, with its files by their place in it."""
    records = [file for file in files if file.path.name == INDEX and KIND.encode() in file.read()[:100]]
    indexes = [(parse_index(file.read(), file.path), file.path.parent) for file in records]
    for index, top in indexes:
        if index.name == name:
            return index, {str(f.path.relative_to(top)): f for f in files if f.path.is_relative_to(top)}
    if indexes:
        index, top = indexes[0]
        raise DataError(
            f"{top} is the prepared set {index.name!r}, not {name!r}. Fetch it under its own name."
        )
    return None


def install(index: Index, files: dict[str, File], folder: Path) -> None:
    """Copy a prepared set into `folder`, which appears only if the copy is whole."""
    needed = [
        INDEX,
        *(f"{key}.npy" for key in ARRAYS),
        *(thumbnail_name(photo.row) for photo in index.photos),
    ]

    def fault(what: str) -> DataError:
        return DataError(f"The prepared set {files[INDEX].path.parent} {what}. Download or copy it again.")

    if missing := [place for place in needed if place not in files]:
        raise fault(f"lacks {len(missing):,} of its files, such as {missing[0]}")
    with building(folder) as scratch:
        (scratch / thumbnail_name(0)).parent.mkdir()
        for place in needed + ["skipped.txt"] * ("skipped.txt" in files):
            try:
                with files[place].open() as source, (scratch / place).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            except ARCHIVE_ERRORS:
                raise fault(f"has a damaged {place}") from None
        for key, checksum in index.checksums.items():
            if file_sha256(scratch / f"{key}.npy") != checksum:
                raise fault(f"has a damaged {key}.npy")
        open_prepared(scratch)
