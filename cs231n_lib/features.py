"""Hand-designed image features: which way the edges run, and which hues occur.

Each function takes one image (H, W, 3) or a batch (N, H, W, 3), with pixels from 0 to 255.
"""

from collections.abc import Callable, Sequence

import numpy as np

ORIENTATIONS = 9
CELL = 8  # pixels along each side
BATCH = 200


def rgb2gray(rgb: np.ndarray) -> np.ndarray:
    """Return the brightness (..., H, W) of colour images, weighting the channels as the eye does."""
    return rgb.astype(np.float32) @ np.array([0.299, 0.587, 0.114], np.float32)


def hog_feature(im: np.ndarray) -> np.ndarray:
    """Return a histogram of oriented gradients (HOG) for each cell of 8x8 pixels.

    Every pixel votes, with the size of its brightness gradient, for the two of 9 directions nearest to the
    gradient's. Direction k is 20 k degrees clockwise from the horizontal; opposite directions count as one.
    The result is the square root of each cell's mean votes, so that a few strong edges do not drown the rest.

    Its last axis runs over (cell row, cell column, direction): 4 x 4 x 9 = 144 numbers for a 32x32 image.
    Pixels beyond the last whole cell are left out.
    """
    gray = rgb2gray(im)
    rows, columns = gray.shape[-2] // CELL, gray.shape[-1] // CELL
    gray = gray[..., : rows * CELL, : columns * CELL].reshape(-1, rows * CELL, columns * CELL)
    down, right = (np.asarray(np.gradient(gray, axis=axis)) for axis in (1, 2))
    strength = np.sqrt(down * down + right * right)
    direction = np.arctan2(down, right) * (ORIENTATIONS / np.pi)
    lower = np.floor(direction)
    upper_vote = strength * (direction - lower)

    # Give every cell of every image its own run of bins, so that one bincount fills them all.
    cells = np.arange(len(gray) * rows * columns).reshape(-1, rows, columns)
    bins = cells.repeat(CELL, axis=1).repeat(CELL, axis=2) * ORIENTATIONS + lower.astype(int) % ORIENTATIONS

    def tally(votes: np.ndarray) -> np.ndarray:
        return np.bincount(bins.ravel(), votes.ravel(), cells.size * ORIENTATIONS).reshape(-1, ORIENTATIONS)

    totals = tally(strength - upper_vote) + np.roll(tally(upper_vote), 1, axis=1)
    return np.sqrt(totals / CELL**2).reshape(*im.shape[:-3], rows * columns * ORIENTATIONS)


def color_histogram_hsv(
    im: np.ndarray, nbin: int = 10, xmin: float = 0, xmax: float = 255, normalized: bool = True
) -> np.ndarray:
    """Return how many pixels have each hue: (..., nbin) shares if `normalized`, or else counts.

    Hue runs from 0 to `xmax`, round the colour wheel from red through green and blue back to red, and grey
    counts as red. The bins divide the range from `xmin` to `xmax` evenly; hues below `xmin` are left out.
    """
    pixels = im.reshape(-1, im.shape[-3] * im.shape[-2], 3)
    red, green, blue = np.moveaxis(pixels, -1, 0).astype(np.float64, order="C")
    top = np.maximum(np.maximum(red, green), blue)
    spread = top - np.minimum(np.minimum(red, green), blue)
    spread[spread == 0] = 1
    sixths = np.select(
        [top == red, top == green],
        [(green - blue) / spread + 6 * (green < blue), (blue - red) / spread + 2],
        (red - green) / spread + 4,
    )
    place = (sixths * xmax / 6 - xmin) * nbin / (xmax - xmin)
    bins = np.clip(place, 0, nbin - 1).astype(int) + nbin * np.arange(len(pixels))[:, None]
    counts = np.bincount(bins[place >= 0], minlength=nbin * len(pixels)).reshape(*im.shape[:-3], nbin)
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1) if normalized else counts


def extract_features(
    imgs: np.ndarray, feature_fns: Sequence[Callable[[np.ndarray], np.ndarray]], verbose: bool = False
) -> np.ndarray:
    """Return float32 features (N, F): the results of the functions side by side, a row for each image.

    Each function is given a batch (n, H, W, 3) at a time, and returns an array of shape (n, its own size).
    """
    blocks = []
    for start in range(0, max(len(imgs), 1), BATCH):
        batch = imgs[start : start + BATCH]
        parts = [function(batch) for function in feature_fns]
        for index, part in enumerate(parts):
            if part.ndim != 2 or len(part) != len(batch):
                raise ValueError(
                    f"feature_fns[{index}] returned shape {part.shape} for {len(batch)} images. "
                    "It must return one row for each image of the batch."
                )
        blocks.append(np.hstack(parts, dtype=np.float32))
        if verbose and start and start % 10_000 == 0:
            print(f"{start:,} of {len(imgs):,} images done")
    return np.concatenate(blocks)


def hog_colour(images: np.ndarray) -> np.ndarray:
    """Return the 154 features that a saved model may use: 144 of HOG, then 10 of hue."""
    return extract_features(images, [hog_feature, color_histogram_hsv])
