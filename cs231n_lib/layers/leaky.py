"""Relatives of the ReLU that let some gradient through for negative inputs."""

from typing import Any

import numpy as np


def leaky_relu_forward(x: np.ndarray, slope: float = 0.01) -> tuple[np.ndarray, Any]:
    """Keep the positive values of x and multiply the others by `slope`.

    Args:
        x: Any shape.
        slope: From 0 to 1.

    Returns:
        out: The shape of x.
        cache: Whatever `leaky_relu_backward` needs.
    """
    ### BEGIN SOLUTION
    out = np.where(x > 0, x, slope * x)
    return out, (x, slope)
    ### END SOLUTION


def leaky_relu_backward(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Return dx, given dout, both of the shape of x. Where x is exactly zero, either side's slope will do."""
    ### BEGIN SOLUTION
    x, slope = cache
    return np.where(x > 0, dout, slope * dout)
    ### END SOLUTION


def elu_forward(x: np.ndarray, alpha: float = 1.0) -> tuple[np.ndarray, Any]:
    """The exponential linear unit: x where x is positive, and alpha * (e^x - 1) elsewhere.

    Args:
        x: Any shape. The output must be finite for values as large as 1000, of either sign.
        alpha: Positive.

    Returns:
        out: The shape of x.
        cache: Whatever `elu_backward` needs.
    """
    ### BEGIN SOLUTION
    # np.where computes both branches everywhere, so keep large values out of the exponential.
    negative_part = alpha * np.expm1(np.minimum(x, 0))
    out = np.where(x > 0, x, negative_part)
    return out, (out, alpha)
    ### END SOLUTION


def elu_backward(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Return dx, given dout, both of the shape of x. It must be finite wherever the output is.

    Where x is exactly zero, either side's slope will do.
    """
    ### BEGIN SOLUTION
    out, alpha = cache
    return np.where(out > 0, dout, dout * (out + alpha))
    ### END SOLUTION
