"""The folder where prepared data is kept. Each entry is a subfolder, and is either whole or absent."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from cs231n_lib.data.errors import DataError


def cache_root() -> Path:
    """Return the cache's folder: CS231N_DATA, or else .cache/cs231n in the home folder."""
    return Path(os.environ.get("CS231N_DATA") or "~/.cache/cs231n").expanduser().resolve()


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `folder` if the block ends without an error.

    If another process finishes the same folder first, that one is kept.
    """
    # Not tempfile.mkdtemp, whose folders only their owner can read: a class may share one cache.
    scratch = folder.with_name(f".{folder.name}-{uuid.uuid4().hex[:8]}")
    scratch.mkdir(parents=True)
    try:
        yield scratch
        try:
            scratch.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def open_arrays(folder: Path, names: Iterable[str]) -> dict[str, np.ndarray]:
    """Map the named .npy files of a cache entry into memory, read-only."""
    try:
        return {name: np.load(folder / f"{name}.npy", mmap_mode="r") for name in names}
    except (OSError, ValueError, EOFError) as error:
        raise DataError(
            f"The data in {folder} cannot be read ({error}). Delete that folder and try again."
        ) from None


def cached_arrays(name: str, compute: Callable[[], dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Return the arrays stored under `name`, computing and storing them the first time.

    Put a version in the name, and change it whenever the arrays would change.
    """
    folder = cache_root() / name
    if stored := [path.stem for path in folder.glob("*.npy")]:
        return open_arrays(folder, stored)
    arrays = compute()
    try:
        with building(folder) as scratch:
            for key, array in arrays.items():
                np.save(scratch / f"{key}.npy", array)
    except OSError:
        pass  # a read-only or full cache costs only the time to compute them again
    return arrays
