"""Fooling images: small changes to a photo that change the network's answer (Szegedy et al., 2013)."""

from typing import Any

import numpy as np


def make_fooling_image(
    X: np.ndarray, target_y: int, model: Any, step_size: float = 1.0, max_steps: int = 100
) -> np.ndarray:
    """Change an image by gradient ascent until the model gives `target_y` its highest score.

    With g the gradient of the raw score of `target_y` at the current image, a step adds

        step_size * g / ||g||,    where ||g|| is the root of the sum of all of g's squares.

    Stop as soon as `target_y` has the highest score, which may be before the first step, or else after
    `max_steps` steps. Do not clip the pixels, and leave X itself unchanged.

    Args:
        X: One preprocessed image, (1, 3, H, W).
        target_y: The class that the model should see.
        model: `scores, cache = model.forward(X)` and `dX = model.backward(dscores, cache)`.

    Returns:
        The last image, (1, 3, H, W), whether or not it fools the model.
    """
    ### BEGIN SOLUTION
    X_fooling = X.copy()
    for _ in range(max_steps):
        scores, cache = model.forward(X_fooling)
        if scores.argmax() == target_y:
            break
        dscores = np.zeros_like(scores)
        dscores[0, target_y] = 1
        g = model.backward(dscores, cache)
        X_fooling += step_size * g / np.linalg.norm(g)
    return X_fooling
    ### END SOLUTION
