"""Flickr8k in the cache: captions, ResNet-18 features and thumbnails of 6,000, 1,000 and 1,000 photos."""

from collections.abc import Sequence
from pathlib import Path

from cs231n_lib.data import resnet18
from cs231n_lib.data.captions.listing import list_flickr8k
from cs231n_lib.data.captions.prepare import prepare as prepare_captions
from cs231n_lib.data.captions.prepared import folder_of, open_prepared
from cs231n_lib.data.download import download

NAME = "flickr8k"


def prepare(sources: Sequence[Path] = ()) -> Path:
    """Fill the cache from the user's archives or prepared folder, or else by download. Return its folder."""
    if sources:
        return prepare_captions(NAME, sources, list_flickr8k)
    folder = folder_of(NAME)
    if folder.exists():
        open_prepared(folder)
        return folder
    resnet18.prepare()  # before the gigabyte, which is of no use without it
    archives = [download("flickr8k_text"), download("flickr8k_photos")]
    prepare_captions(NAME, archives, list_flickr8k)
    for archive in archives:
        archive.unlink()
    return folder
