"""Random changes to training images that leave their classes as they are."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Augmentation = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def flip_and_shift(max_shift: int = 2, flip: bool = True, channels_last: bool = True) -> Augmentation:
    """Mirror half of the images left to right, and move each by up to `max_shift` pixels along both axes.

    The edge that a shift uncovers is filled with the image's reflection. The batch keeps its shape and dtype.

    Args:
        max_shift: 0 for no shifts.
        flip: False for no mirroring.
        channels_last: Whether batches have shape (N, H, W, C), as `load_images` gives them, or (N, C, H, W).
    """
    if max_shift < 0:
        raise ValueError(f"max_shift is a number of pixels, 0 or more, not {max_shift}.")

    def augment(batch: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if batch.ndim != 4 or batch.shape[3 if channels_last else 1] > 4:
            layout = "(N, H, W, C)" if channels_last else "(N, C, H, W)"
            raise ValueError(
                f"flip_and_shift(channels_last={channels_last}) needs images of shape {layout}, with at "
                f"most 4 channels, not {batch.shape}. Change channels_last, or leave the images unflattened."
            )
        images = batch if channels_last else batch.transpose(0, 2, 3, 1)
        N, H, W, C = images.shape
        margin = (max_shift, max_shift)
        padded = np.pad(images, ((0, 0), margin, margin, (0, 0)), mode="reflect")
        top, left = rng.integers(0, 2 * max_shift + 1, size=(2, N))
        images = sliding_window_view(padded, (1, H, W, C))[np.arange(N), top, left, 0, 0]
        if flip:
            mirrored = rng.random(N) < 0.5
            images[mirrored] = images[mirrored, :, ::-1]
        return images if channels_last else images.transpose(0, 3, 1, 2)

    return augment
