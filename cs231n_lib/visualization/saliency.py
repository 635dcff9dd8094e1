"""Saliency maps: which pixels a class score is most sensitive to (Simonyan, Vedaldi and Zisserman, 2013)."""

from typing import Any

import numpy as np


def compute_saliency_maps(X: np.ndarray, y: np.ndarray, model: Any) -> np.ndarray:
    """For each image, measure how much each pixel can change the score of that image's class.

    Take the gradient of the raw score of class y[n] with respect to image n. A pixel's saliency is the
    largest absolute value of that gradient over its three colour channels. Do not rescale the maps.

    Args:
        X: Preprocessed images, (N, 3, H, W).
        y: A class for each image, integers (N,).
        model: `scores, cache = model.forward(X)` and `dX = model.backward(dscores, cache)`.

    Returns:
        The maps, (N, H, W).
    """
    ### BEGIN SOLUTION
    scores, cache = model.forward(X)
    # Each image affects only its own scores, so one backward pass serves the whole batch.
    dscores = np.zeros_like(scores)
    dscores[np.arange(len(X)), y] = 1
    dX = model.backward(dscores, cache)
    return np.abs(dX).max(axis=1)
    ### END SOLUTION
