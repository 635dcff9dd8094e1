"""Single steps of gradient ascent on an image. `ascent.py` repeats them to make pictures."""

from typing import Any

import numpy as np


def class_visualization_update_step(
    img: np.ndarray, model: Any, target_y: int, l2_reg: float, learning_rate: float
) -> np.ndarray:
    """Take one step towards an image that scores highly for a class and has no extreme pixels.

    The objective is (the raw score of `target_y`) - l2_reg * sum(img ** 2). With g the gradient of that
    whole objective with respect to img, the step adds

        learning_rate * g / ||g||,    where ||g|| is the root of the sum of all of g's squares.

    Args:
        img: One preprocessed image, (1, 3, H, W). You may change it.
        model: `scores, cache = model.forward(img)` and `dimg = model.backward(dscores, cache)`.

    Returns:
        The image after the step, (1, 3, H, W).
    """
    ### BEGIN SOLUTION
    scores, cache = model.forward(img)
    dscores = np.zeros_like(scores)
    dscores[0, target_y] = 1
    g = model.backward(dscores, cache) - 2 * l2_reg * img
    return img + learning_rate * g / np.linalg.norm(g)
    ### END SOLUTION


def deepdream_step(img: np.ndarray, layer: str, model: Any, learning_rate: float) -> np.ndarray:
    """Take one step that strengthens whatever a layer already responds to in an image.

    The objective is half the sum of the squares of that layer's output. With g its gradient with respect
    to img, the step adds learning_rate * g / ||g||, as above.

    Args:
        img: One preprocessed image, (1, 3, H, W). You may change it.
        layer: The layer's name.
        model: `out, cache = model.forward(img, end=layer)` and `dimg = model.backward(dout, cache)`.

    Returns:
        The image after the step, (1, 3, H, W).
    """
    ### BEGIN SOLUTION
    out, cache = model.forward(img, end=layer)
    g = model.backward(out, cache)  # the gradient of half a sum of squares is the values themselves
    return img + learning_rate * g / np.linalg.norm(g)
    ### END SOLUTION
