"""Five small functions, each about one habit of NumPy. None of them needs a loop."""

import numpy as np


def channels_first(images: np.ndarray) -> np.ndarray:
    """Rearrange images (N, H, W, C) into (N, C, H, W), so that result[n, c] is channel c of image n."""
    ### BEGIN SOLUTION
    return images.transpose(0, 3, 1, 2)
    ### END SOLUTION


def row_shares(counts: np.ndarray) -> np.ndarray:
    """Divide each row of positive `counts`, (N, C), by its own sum. Return floats, (N, C). Use no loop."""
    ### BEGIN SOLUTION
    return counts / np.sum(counts, axis=1, keepdims=True)
    ### END SOLUTION


def pick_entries(table: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """From each row n of `table`, (N, C), take the entry in column columns[n]. Return (N,). Use no loop."""
    ### BEGIN SOLUTION
    return table[np.arange(len(table)), columns]
    ### END SOLUTION


def blank_patch(image: np.ndarray, top: int, left: int, size: int) -> np.ndarray:
    """Return a new image like `image`, (H, W, C), but with a square of zeros. Leave `image` as it was.

    The square covers `size` rows from row `top`, and `size` columns from column `left`, in every channel.
    Both are 0 or more. Any part of the square that lies outside the image is ignored.
    """
    ### BEGIN SOLUTION
    patched = image.copy()
    patched[top : top + size, left : left + size] = 0
    return patched
    ### END SOLUTION


def brighten(images: np.ndarray, amount: int) -> np.ndarray:
    """Add `amount`, from -255 to 255, to uint8 pixels of any shape. Return a new uint8 array of that shape.

    A pixel that would pass 255 stops at 255, and one that would fall below 0 stops at 0.
    """
    ### BEGIN SOLUTION
    wide = images.astype(np.int16)
    return np.clip(wide + amount, 0, 255).astype(np.uint8)
    ### END SOLUTION
