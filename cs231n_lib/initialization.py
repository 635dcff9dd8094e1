"""Initial weights whose scale suits the size of their layer."""

from collections.abc import Callable
from typing import Any

import numpy as np


def xavier_init(fan_in: int, fan_out: int) -> np.ndarray:
    """Weights for a layer that is followed by tanh (Glorot and Bengio, 2010).

    Draw them with `np.random` from a normal distribution with mean 0 and VARIANCE 2 / (fan_in + fan_out).

    Returns:
        Shape (fan_in, fan_out).
    """
    ### BEGIN SOLUTION
    return np.sqrt(2 / (fan_in + fan_out)) * np.random.randn(fan_in, fan_out)
    ### END SOLUTION


def he_init(fan_in: int, fan_out: int) -> np.ndarray:
    """Weights for a layer that is followed by a ReLU (He and others, 2015).

    Draw them with `np.random` from a normal distribution with mean 0 and VARIANCE 2 / fan_in.

    Returns:
        Shape (fan_in, fan_out).
    """
    ### BEGIN SOLUTION
    return np.sqrt(2 / fan_in) * np.random.randn(fan_in, fan_out)
    ### END SOLUTION


def reinitialize(model: Any, init: Callable[[int, int], np.ndarray]) -> None:
    """Draw every weight matrix of a fully connected network again, with `init`."""
    for name, weights in model.params.items():
        if name.startswith("W"):
            model.params[name] = init(*weights.shape).astype(weights.dtype)
