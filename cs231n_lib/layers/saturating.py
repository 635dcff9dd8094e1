"""Activations that squash their input into a bounded range, and so go flat at both ends."""

from typing import Any

import numpy as np


def tanh_forward(x: np.ndarray) -> tuple[np.ndarray, Any]:
    """The hyperbolic tangent of each value. NumPy's own function is allowed.

    Args:
        x: Any shape. The output must be finite for values as large as 1000, of either sign.

    Returns:
        out: The shape of x, from -1 to 1.
        cache: Whatever `tanh_backward` needs.
    """
    ### BEGIN SOLUTION
    out = np.tanh(x)
    return out, out
    ### END SOLUTION


def tanh_backward(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Return dx, given dout, both of the shape of x. It must be finite wherever the output is."""
    ### BEGIN SOLUTION
    out = cache
    return dout * (1 - out**2)
    ### END SOLUTION


def sigmoid_forward(x: np.ndarray) -> tuple[np.ndarray, Any]:
    """The logistic function, 1 / (1 + e^-x), of each value.

    Args:
        x: Any shape. The output must be finite for values as large as 1000, of either sign.

    Returns:
        out: The shape of x, from 0 to 1.
        cache: Whatever `sigmoid_backward` needs.
    """
    ### BEGIN SOLUTION
    # The sigmoid is a shifted and scaled tanh, which cannot overflow.
    out = (1 + np.tanh(x / 2)) / 2
    return out, out
    ### END SOLUTION


def sigmoid_backward(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Return dx, given dout, both of the shape of x. It must be finite wherever the output is."""
    ### BEGIN SOLUTION
    out = cache
    return dout * out * (1 - out)
    ### END SOLUTION
