"""Lists folders and archives, and reads their files within bounds.

Nothing is ever extracted under a name that an archive chose, so a path that escapes has nowhere to go.
"""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

MB = 1 << 20
MAX_INDEX_BYTES = 32 * MB  # an archive's list of files, or one header
MAX_ENTRIES = 200_000
ARCHIVE = re.compile(r"(\.(zip|tar|tgz|tar\.gz|tar\.bz2|tar\.xz|gz))+$", re.IGNORECASE)
DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)
LITTER = {
    "__macosx",
    "__pycache__",
    "site-packages",
    "dist-packages",
    "node_modules",
    "thumbs.db",
    "desktop.ini",
}
CHECKPOINTS = ".ipynb_checkpoints"


class Refused(Exception):
    """An upload that cannot be read safely. It costs only its own student."""


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]  # an absolute path starts with "/"
    size: int
    open: Callable[[], IO[bytes]] | None  # None for a link, a device or a pipe

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def escapes(self) -> bool:
        return any(part in ("..", "/") or re.fullmatch("[A-Za-z]:", part) for part in self.parts)


def is_litter(part: str) -> bool:
    """What editors, operating systems and package managers leave behind."""
    return part.lower() in LITTER or (part.startswith(".") and part not in ("..", CHECKPOINTS))


class Reader(ExitStack):
    """Reads files and opens archives until `allowance` bytes are used. Leaving it closes them."""

    def __init__(self, allowance: int, entries: int = MAX_ENTRIES) -> None:
        super().__init__()
        self.allowance = allowance
        self.bytes_left = allowance
        self.entries_left = entries

    def read(self, member: Member, limit: int) -> bytes:
        buffer = io.BytesIO()
        with _refusing(member.path), self._open(member, limit) as source:
            self._copy(source, buffer, member.path, limit)
        return buffer.getvalue()

    def unpack(self, member: Member) -> list[Member]:
        """Return an archive's files, with the archive's own path in front of theirs."""
        with _refusing(member.path), self._open(member, self.allowance) as source:
            inner = self._index(self._spool(source, member.path), member.path)
        return [Member(member.parts + each.parts, each.size, each.open) for each in inner]

    def list_download(self, path: Path) -> list[Member]:
        with _refusing(str(path)):
            if path.is_dir():
                return list(_walk(path))
            return self._index(self.enter_context(_Untrusted(io.FileIO(path))), str(path))

    def _open(self, member: Member, limit: int) -> IO[bytes]:
        if member.open is None:
            raise Refused(f"{member.path} is a link or a special file, which is never followed.")
        if member.size > limit:
            raise Refused(f"{member.path} has {member.size // MB} MB, and the limit is {limit // MB} MB.")
        return member.open()

    def _copy(self, source: IO[bytes], target: IO[bytes], name: str, limit: int) -> None:
        while chunk := source.read(MB):
            self.bytes_left -= len(chunk)
            if self.bytes_left < 0 or target.tell() + len(chunk) > limit:
                raise Refused(f"{name} unpacks to more than the limit of {limit // MB} MB.")
            try:
                target.write(chunk)
                target.flush()
            except OSError as error:
                raise NoRoom(error) from error

    def _spool(self, source: IO[bytes], name: str) -> IO[bytes]:
        file = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (closed with the reader)
        self._copy(source, file, name, self.allowance)
        file.seek(0)
        return self.enter_context(_Untrusted(io.FileIO(file.fileno(), closefd=False)))

    def _index(self, file: IO[bytes], name: str) -> list[Member]:
        file.seek(0)
        magic = file.read(2)
        file.seek(0)
        if magic in DECOMPRESSORS:  # undone here, under the allowance, since tarfile would know no bounds
            file = self._spool(DECOMPRESSORS[magic](file), name)
            magic = file.read(2)
            file.seek(0)
        members = []
        for member in _zip_members(file) if magic == b"PK" else _tar_members(file):
            self.entries_left -= 1
            if self.entries_left < 0:
                raise Refused(f"{name} holds too many files.")
            if member:
                members.append(member)
        return members


class NoRoom(Exception):
    """The temporary folder is full, which is no student's fault."""


class _Untrusted(io.BufferedReader):
    """zipfile and tarfile read an index or a header in one piece, at whatever size the archive claims."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > MAX_INDEX_BYTES:
            raise ValueError(f"its list of files is over {MAX_INDEX_BYTES // MB} MB")
        return super().read(size)


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, OverflowError, IndexError) as error:
        reason = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise Refused(f"{name} cannot be read: {reason or 'it is cut short'}.") from error


def _member(name: str, size: int, opener: Callable[[], Any] | None) -> Member | None:
    name = unicodedata.normalize("NFC", name.replace("\\", "/"))
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if not parts or name.endswith("/") or any(map(is_litter, parts)):
        return None
    return Member(("/", *parts) if name.startswith("/") else parts, size, opener)


def _zip_members(file: IO[bytes]) -> Iterator[Member | None]:
    archive = zipfile.ZipFile(file)
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without setting this flag
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        link = stat.S_ISLNK(info.external_attr >> 16)
        yield _member(name, info.file_size, None if link else partial(_open_zipped, archive, info))


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise ValueError("it is protected by a password")
    if info.compress_type not in (
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    ):  # zipfile cannot bound the others
        raise ValueError("it is compressed by a method other than zip's usual one, Deflate")
    return archive.open(info)


def _tar_members(file: IO[bytes]) -> Iterator[Member | None]:
    try:
        archive = tarfile.TarFile(fileobj=file, encoding="utf-8")
    except tarfile.ReadError:
        raise ValueError("it is neither a zip nor a tar archive") from None
    for info in archive:
        opener = partial(archive.extractfile, info) if info.isfile() else None
        yield None if info.isdir() else _member(info.name, info.size, opener)


def _walk(root: Path) -> Iterator[Member]:
    pending = [root]
    while pending:
        path = pending.pop()
        opener: Callable[[], IO[bytes]] | None = partial(_open_file, path)
        size = 0
        try:
            status = path.stat(follow_symlinks=path == root)
            if stat.S_ISDIR(status.st_mode):
                pending += sorted((each for each in path.iterdir() if not is_litter(each.name)), reverse=True)
                continue
            size, opener = status.st_size, opener if stat.S_ISREG(status.st_mode) else None
        except OSError:
            if path == root:
                raise
            opener = None  # a folder that cannot be entered is treated like a link
        if member := _member(path.relative_to(root).as_posix(), size, opener):
            yield member


def _open_file(path: Path) -> IO[bytes]:
    # In an exchange folder, the student can still swap the file for a link or a pipe after it was listed.
    flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    return open(path, "rb", opener=lambda name, mode: os.open(name, mode | flags))
