"""The images that a saved classifier is scored on, and its accuracy there."""

from collections.abc import Callable

import numpy as np

from cs231n_lib.data.images import mapped_images
from cs231n_lib.saved.scoring import source_of

SCORED = 2_000


def scoring_images(split: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the last 2,000 images of a split, or all if it has fewer, with their labels."""
    whole, part = source_of(split)
    images, labels = mapped_images(whole)
    return images[-SCORED:][part], labels[-SCORED:][part]


def accuracy(
    predict: Callable[[np.ndarray], np.ndarray],
    split: str,
    batch_size: int = 250,
    inputs: np.ndarray | None = None,
) -> float:
    """Return the share of the scoring images that `predict` labels correctly.

    It is given batches of uint8 images (n, 32, 32, 3), or of the rows of `inputs` in their place,
    and returns labels (n,).
    """
    images, labels = scoring_images(split)
    inputs = images if inputs is None else inputs
    right = 0
    for start in range(0, len(labels), batch_size):
        expected = labels[start : start + batch_size]
        predicted = np.asarray(predict(np.array(inputs[start : start + batch_size])))
        if predicted.shape != expected.shape:
            raise ValueError(f"The predicted labels have shape {predicted.shape}, expected {expected.shape}.")
        right += int(np.sum(predicted == expected))
    return right / len(labels)
