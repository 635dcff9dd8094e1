"""ResNet-18's weights in the cache."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from cs231n_lib.data import manifest
from cs231n_lib.data.cache import building, cache_root
from cs231n_lib.data.errors import DataError

FILE = "model.safetensors"


def weights_path() -> Path:
    return cache_root() / "resnet18-v1" / FILE


def prepare(sources: Sequence[Path] = ()) -> Path:
    """Fill the cache from the user's copy of the weights, or else by download. Return its folder."""
    from cs231n_lib.data.download import download, file_sha256

    folder = weights_path().parent
    if weights_path().is_file():
        return folder
    with building(folder) as scratch:
        if not sources:
            shutil.move(download("resnet18"), scratch / FILE)
            return folder
        copies = [source / FILE if source.is_dir() else source for source in sources]
        checksum = manifest.read()["resnet18"]["sha256"]
        genuine = [copy for copy in copies if copy.is_file() and file_sha256(copy) == checksum]
        if not genuine:
            raise DataError(
                f"{sources[0]} is not the {FILE} of timm/resnet18.a1_in1k, nor a folder with it. "
                "Give that file, or leave out the path to download it."
            )
        shutil.copyfile(genuine[0], scratch / FILE)
    return folder
