"""The image data as one dictionary, under the names that CS231n uses."""

import numpy as np

from cs231n_lib.data.images import load_images


def get_CIFAR10_data(
    num_training: int | None = None,
    num_validation: int | None = None,
    num_test: int | None = 1000,
    subtract_mean: bool = True,
) -> dict[str, np.ndarray]:
    """Return the chosen data set, CIFAR-10 or shapes, ready for a Solver. None asks for a whole split.

    X_train, X_val and X_test are float32 of shape (N, 3, 32, 32): pixels from 0 to 255, less mean_image.
    y_train, y_val and y_test are labels of shape (N,). mean_image, of shape (3, 32, 32), is the mean of
    the training images, or zeros if `subtract_mean` is false.
    """
    data = {}
    for split, count in {"train": num_training, "val": num_validation, "test": num_test}.items():
        images, data[f"y_{split}"] = load_images(split, count)
        data[f"X_{split}"] = images.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    data["mean_image"] = np.zeros((3, 32, 32), np.float32)
    if subtract_mean:
        data["mean_image"][...] = data["X_train"].mean(axis=0, dtype=np.float64)
        for split in ("train", "val", "test"):
            data[f"X_{split}"] -= data["mean_image"]
    return data
