"""Reads and checks CIFAR-10's six batches, in their binary or Python form, packed or unpacked."""

import hashlib
import io
import pickle
import tarfile
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from cs231n_lib.data import manifest
from cs231n_lib.data.errors import DataError

MAX_BATCH_BYTES = 32_000_000  # a batch has about 31 MB in either form
EXPECTED = "cifar-10-binary.tar.gz, cifar-10-python.tar.gz, or the folder that either unpacks to"


def read_batches(sources: Sequence[Path]) -> tuple[np.ndarray, np.ndarray]:
    """Return all images (N, 32, 32, 3) and labels (N,), in the manifest's order of batches."""
    checksums = manifest.read()["cifar10"]["batches"]
    names = {batch + suffix for batch in checksums for suffix in ("", ".bin")}
    found = {}
    for source in sources:
        try:
            for name, file in _members(source, names):
                batch, data = name.removesuffix(".bin"), file.read(MAX_BATCH_BYTES)
                records = data if name.endswith(".bin") else _records_of_pickle(data)
                if hashlib.sha256(records).hexdigest() != checksums[batch]:
                    raise DataError(f"{name} in {source} has the wrong checksum. Get a fresh copy.")
                found[batch] = np.frombuffer(records, np.uint8).reshape(-1, 1 + 3 * 32 * 32)
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError):
            raise DataError(f"{source} is damaged, unreadable or no archive. Expected {EXPECTED}.") from None
    if missing := [batch for batch in checksums if batch not in found]:
        raise DataError(f"{missing[0]} is not in {', '.join(map(str, sources))}. Expected {EXPECTED}.")

    # A record is a label, then the red, green and blue planes.
    table = np.concatenate([found.pop(batch) for batch in checksums])
    images = table[:, 1:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
    return np.ascontiguousarray(images), table[:, 0].astype(np.int64)


def _members(source: Path, names: Collection[str]) -> Iterator[tuple[str, IO[bytes]]]:
    """Open the files that have one of these base names. Nothing is extracted to disk."""
    if source.is_dir():
        for path in sorted([*source.glob("*"), *source.glob("*/*")]):
            if path.name in names and path.is_file():
                with path.open("rb") as file:
                    yield path.name, file
    elif source.suffix.lower() == ".zip":
        with zipfile.ZipFile(source) as zipped:
            for entry in zipped.namelist():
                if (name := PurePosixPath(entry).name) in names:
                    yield name, zipped.open(entry)
    else:
        with tarfile.open(source) as archive:
            for member in archive:
                name = PurePosixPath(member.name).name
                if name in names and member.isfile() and (stream := archive.extractfile(member)):
                    yield name, stream


class _Inert:
    """Stands in for every class and function that a pickle names, so that loading runs none of them."""

    def __init__(self, *arguments: Any) -> None:
        self.state: Any = None

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        return _Inert


def _records_of_pickle(data: bytes) -> bytes:
    """Convert a Python batch to the binary form, so that one checksum serves both. Empty if it is none."""
    try:
        batch = _InertUnpickler(io.BytesIO(data), encoding="bytes").load()
        labels = np.array(batch[b"labels"], np.uint8)
        _, shape, _, by_column, contents = batch[b"data"].state  # how NumPy pickles an array
        pixels = np.frombuffer(contents, np.uint8).reshape(shape, order="F" if by_column else "C")
        return np.column_stack([labels, pixels]).tobytes()
    except Exception:  # a damaged pickle can raise almost anything
        return b""
