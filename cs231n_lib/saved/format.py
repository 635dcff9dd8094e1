"""The file that holds a model: an .npz of plain arrays and a JSON header. Nothing in it can run code."""

import io
import json
import math
import re
import shutil
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from cs231n_lib import workspace

VERSION = 1
HEADER = "__header__"  # the array that holds the JSON, as UTF-8 bytes
MAX_BYTES = 64_000_000  # of the file, and of its arrays once unpacked
MAX_ARRAYS = 1_000
MAX_HEADER_BYTES = 1_000_000
SAVE_AGAIN = "Save the model again from its notebook."

T = TypeVar("T")


class BadModel(Exception):
    """The file cannot be scored. The message says why, and quotes no text from the file."""


@dataclass(frozen=True)
class SavedModel:
    """A whole model. Whoever evaluates one reads it through the methods, which check what they return."""

    kind: str  # the module of this package that evaluates it
    dataset: str  # "real" or "shapes"
    config: dict[str, Any]  # anything that JSON can hold
    arrays: dict[str, np.ndarray]

    def array(self, name: str, shape: tuple[int | None, ...]) -> np.ndarray:
        """Return an array as float32. None in `shape` allows any size but zero."""
        if name not in self.arrays:
            raise BadModel(f"The model has no array {name}. {SAVE_AGAIN}")
        actual = self.arrays[name].shape
        if len(actual) != len(shape) or any(
            size == 0 or wanted not in (None, size) for size, wanted in zip(actual, shape, strict=True)
        ):
            expected = str(shape).replace("None", "any")
            raise BadModel(f"The model's {name} has shape {actual}, expected {expected}.")
        return self.arrays[name].astype(np.float32, copy=False)

    def integer(self, name: str, low: int, high: int) -> int:
        """Return a setting that is a whole number from `low` to `high`."""
        value = self.config.get(name)
        if type(value) is not int or not low <= value <= high:
            raise BadModel(f"The model's {name} must be a whole number from {low:,} to {high:,}.")
        return value

    def choice(self, name: str, options: Sequence[T]) -> T:
        """Return a setting that is one of `options`."""
        if name not in self.config or self.config[name] not in options:
            raise BadModel(f"The model's {name} must be one of {', '.join(map(repr, options))}.")
        return options[options.index(self.config[name])]


def save(name: str, model: SavedModel) -> None:
    """Write models/NAME.npz. A different file of that name is first copied to models/previous/."""
    if not re.fullmatch(r"[\w-]+", name):
        raise ValueError(f"Name the model with letters, digits and underscores, such as 'svm', not {name!r}.")
    header = {"format": VERSION, "kind": model.kind, "dataset": model.dataset, "config": model.config}
    text = np.frombuffer(json.dumps(header, default=_plain).encode(), np.uint8)
    contents = io.BytesIO()
    np.savez(contents, **{HEADER: text, **model.arrays})  # type: ignore[arg-type]
    _read(contents)  # refuse now what the grader would refuse later

    path = workspace.MODELS / f"{name}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    message = f"Saved models/{path.name}."
    if path.exists() and path.read_bytes() != contents.getvalue():
        backups = (path.parent / "previous" / f"{name}-{number}.npz" for number in count(1))
        backup = next(backup for backup in backups if not backup.exists())
        backup.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, backup)
        message += " Earlier versions are in models/previous/."
    scratch = path.with_suffix(".tmp")
    scratch.write_bytes(contents.getvalue())
    scratch.replace(path)
    print(message)


def load(path: Path) -> SavedModel:
    """Read a model from a file that is not trusted. Raise BadModel if it is faulty or past a limit."""
    if not path.is_file():
        raise BadModel(f"There is no models/{path.name}. Run the notebook cell that saves it.")
    with path.open("rb") as file:
        return _read(file)


def _plain(value: object) -> object:
    """Let settings be NumPy numbers, as those from a search usually are."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise BadModel(f"A model's settings must be numbers, text, lists and dicts, not {type(value).__name__}.")


def _read(file: IO[bytes]) -> SavedModel:
    _limit(file.seek(0, io.SEEK_END), MAX_BYTES, "bytes")
    try:
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            _limit(len(entries) - 1, MAX_ARRAYS, "arrays")
            _limit(sum(entry.file_size for entry in entries), MAX_BYTES, "bytes")
            arrays = {entry.filename.removesuffix(".npy"): _read_array(archive, entry) for entry in entries}
        text = arrays.pop(HEADER).tobytes()
        _limit(len(text), MAX_HEADER_BYTES, "bytes of settings")
        header = json.loads(text)
        if header["format"] != VERSION:
            raise BadModel(f"The model is not in version {VERSION} of the format. {SAVE_AGAIN}")
        model = SavedModel(header["kind"], header["dataset"], header["config"], arrays)
        if (type(model.kind), type(model.config)) != (str, dict) or model.dataset not in ("real", "shapes"):
            raise ValueError
    except BadModel:
        raise
    except Exception:  # zipfile, zlib, json and NumPy each fail in their own ways on damaged bytes
        raise BadModel(
            f"The file is damaged, or is not a model saved by this library. {SAVE_AGAIN}"
        ) from None
    return model


def _read_array(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> np.ndarray:
    # zipfile puts no bound on what its other methods unpack at once.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError
    with archive.open(entry) as file:
        # Not np.load, which allocates whatever size the header claims.
        if np.lib.format.read_magic(file) != (1, 0):
            raise ValueError
        shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(file)
        if dtype.kind not in "biuf":
            raise BadModel(f"The model's arrays must hold plain numbers. {SAVE_AGAIN}")
        if not 0 <= (size := math.prod(shape) * dtype.itemsize) <= entry.file_size:
            raise ValueError
        array = np.frombuffer(bytearray(file.read(size)), dtype)
    largest = np.finfo(np.float32).max
    if dtype.kind == "f" and array.size and not -largest <= array.min() <= array.max() <= largest:
        raise BadModel(
            "The model holds values that are infinite, enormous or not a number, so its training diverged. "
            "Train it again with a lower learning rate."
        )
    return array.reshape(shape, order="F" if fortran_order else "C")


def _limit(amount: int, most: int, unit: str) -> None:
    if amount > most:
        raise BadModel(f"The model has {amount:,} {unit}, and the limit is {most:,}. Save a smaller one.")
