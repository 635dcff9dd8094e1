"""Reading a photo, and shrinking it for display."""

from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps

from cs231n_lib.data.errors import DataError

WORKING_SIDE = 1024  # larger photos are shrunk as they are read, which bounds memory
THUMBNAIL_SIDE = 224


def decode_photo(file: Path | IO[bytes]) -> np.ndarray:
    """Return a photo, upright, as uint8 (H, W, 3). Pillow raises many kinds of error for a damaged file."""
    with Image.open(file) as image:
        image.thumbnail((WORKING_SIDE, WORKING_SIDE))
        return np.asarray(ImageOps.exif_transpose(image).convert("RGB"))


def read_photo(path: str | Path) -> np.ndarray:
    """Return the photo in a file as uint8 (H, W, 3), with no side over 1,024 pixels."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise DataError(f"There is no file at {path.resolve()}. Give the path of a JPEG or PNG photo.")
    try:
        return decode_photo(path)
    except Exception as error:
        raise DataError(f"{path} cannot be read as a photo ({error}). Save it as JPEG or PNG.") from None


def thumbnail(photo: np.ndarray) -> Image.Image:
    image = Image.fromarray(photo)
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return image
