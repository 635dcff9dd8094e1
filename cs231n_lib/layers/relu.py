"""The rectified linear unit."""

from typing import Any

import numpy as np


def relu_forward(x: np.ndarray) -> tuple[np.ndarray, Any]:
    """Keep the positive values of x and replace the others by zero.

    Args:
        x: Any shape.

    Returns:
        out: The shape of x.
        cache: Whatever `relu_backward` needs.
    """
    ### BEGIN SOLUTION
    out = np.maximum(x, 0)
    return out, x
    ### END SOLUTION


def relu_backward(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Backpropagate through `relu_forward`. Where x is exactly zero, either side's slope will do.

    Args:
        dout: Gradient of the loss with respect to the output, the shape of x.
        cache: From `relu_forward`.

    Returns:
        dx: The shape of x.
    """
    ### BEGIN SOLUTION
    x = cache
    return dout * (x > 0)
    ### END SOLUTION
