"""What `python -m autograder data fetch NAME` does."""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from cs231n_lib.data import manifest
from cs231n_lib.data.cache import cache_root
from cs231n_lib.data.errors import DataError


def available() -> list[str]:
    """Return the names of the data sets that this copy of the library can prepare."""
    return [name for name in manifest.read()["datasets"] if find_spec(f"cs231n_lib.data.{name}")]


def fetch(name: str, sources: Sequence[Path] = ()) -> Path:
    """Prepare a data set in the cache, and return its folder.

    `sources` are archives or folders that the user already has; without any, the data is downloaded.
    Under a name of the user's own, they are photos with COCO-format captions, in releases that read those.
    """
    if (plain := name.lower().replace("-", "").replace("_", "")) in available():
        name = plain  # so that CIFAR-10 is not taken for a name of the user's own
    own = name not in available()
    if own and not (sources and "flickr8k" in available()):
        raise DataError(f"There is no data set named {name!r}. Choose from: {', '.join(available())}.")
    for source in sources:
        if not source.exists():
            raise DataError(f"{source} does not exist. Give the path of an archive or an unpacked folder.")
    try:
        if own:
            return import_module("cs231n_lib.data.captions.prepare").prepare(name, sources)
        return import_module(f"cs231n_lib.data.{name}").prepare(sources)
    except OSError as error:
        raise DataError(
            f"Could not prepare {name} in {cache_root()}: {error}. "
            "If that folder is full or read-only, set CS231N_DATA to another."
        ) from None
