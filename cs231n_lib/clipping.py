"""A guard against exploding gradients."""

import numpy as np


def clip_gradients(grads: dict[str, np.ndarray], max_norm: float) -> tuple[dict[str, np.ndarray], float]:
    """Shorten a network's gradient to at most `max_norm`, keeping its direction.

    The gradient is all the entries of all the arrays, taken as one long vector, and its norm is that vector's
    Euclidean length. A gradient that is no longer than `max_norm` keeps its values. It may be all zeros.

    Args:
        grads: arrays of any shapes, by name. You may change them in place.
        max_norm: a positive number.

    Returns:
        clipped: arrays with the same names and shapes.
        norm: the norm before clipping.
    """
    ### BEGIN SOLUTION
    norm = float(np.sqrt(sum(np.sum(grad**2) for grad in grads.values())))
    scale = max_norm / max(norm, max_norm)
    return {name: grad * scale for name, grad in grads.items()}, norm
    ### END SOLUTION
