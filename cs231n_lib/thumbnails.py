"""Half-size images, for experiments that train many networks."""

import numpy as np

from cs231n_lib.data import load_images

THUMBNAIL_SIZE = 16 * 16 * 3


def load_thumbnails(num_train: int) -> dict[str, np.ndarray]:
    """A Solver's data: float32 images (N, 16, 16, 3), centred and scaled by the training images alone."""
    data = {}
    for split, count in (("train", num_train), ("val", None)):
        images, data[f"y_{split}"] = load_images(split, count)
        data[f"X_{split}"] = images.reshape(-1, 16, 2, 16, 2, 3).mean(axis=(2, 4), dtype=np.float32)
    mean, std = data["X_train"].mean(axis=0), data["X_train"].std()
    return data | {name: (data[name] - mean) / std for name in ("X_train", "X_val")}
