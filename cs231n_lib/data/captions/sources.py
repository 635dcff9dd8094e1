"""The files in the user's zip archives and folders, read where they lie."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from cs231n_lib.data.errors import DataError

MAX_BYTES = 200_000_000  # of a photo or a caption file, which are read whole
# RuntimeError is an archive with a password, or with a kind of compression that Python lacks.
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # starting with the name of its archive or folder
    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        if self.size > MAX_BYTES:
            raise DataError(f"{self.path} is over the limit of {MAX_BYTES // 10**6} MB. Use a smaller file.")
        try:
            with self.open() as stream:
                return stream.read()
        except (OSError, *ARCHIVE_ERRORS) as error:
            raise DataError(f"{self.path} cannot be read ({error}). Get a fresh copy of it.") from None


@contextmanager
def open_sources(sources: Sequence[Path]) -> Iterator[list[File]]:
    """Yield the files of the sources in order of path, without hidden ones such as macOS adds to archives."""
    with ExitStack() as archives:
        files = []
        for source in dict.fromkeys(source.resolve() for source in sources):
            if source.suffix.lower() == ".zip" and source.is_file():
                files += _members(source, archives)
            else:
                paths = [path for path in [source, *source.rglob("*")] if path.is_file()]
                files += [_loose(path, source.parent) for path in paths]
        visible = [file for file in files if not any(part.startswith(".") for part in file.path.parts[1:])]
        yield sorted(visible, key=lambda file: file.path)


def _members(source: Path, archives: ExitStack) -> list[File]:
    try:
        archive = archives.enter_context(zipfile.ZipFile(source))
    except zipfile.BadZipFile:
        raise DataError(f"{source} is not a whole zip archive. Download or copy it again.") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    return [
        File(PurePosixPath(source.name, m.filename), m.file_size, partial(archive.open, m)) for m in members
    ]


def _loose(path: Path, top: Path) -> File:
    return File(PurePosixPath(path.relative_to(top).as_posix()), path.stat().st_size, lambda: path.open("rb"))
