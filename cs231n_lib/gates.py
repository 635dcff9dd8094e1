"""Gates: the small operations from which a computational graph is built.

A forward pass returns its output and a cache: whatever you choose to keep for the backward pass.
A backward pass takes dout, the gradient of the final result with respect to the gate's output, and that
cache. It returns the gradient of the final result with respect to each of the gate's inputs.

Gates work element by element. Their arguments are all plain numbers, or all arrays of one shape, and what
they return has that shape too.
"""

from typing import Any

import numpy as np

Value = float | np.ndarray


def square_forward(x: Value) -> tuple[Value, Any]:
    """Return out = x^2 and a cache. This gate is done for you, as a pattern."""
    return x**2, x


def square_backward(dout: Value, cache: Any) -> Value:
    """Return dx: the local slope, 2x, times the upstream gradient."""
    x = cache
    return 2 * x * dout


def add_forward(x: Value, y: Value) -> tuple[Value, Any]:
    """Return out = x + y and a cache, which may be None."""
    ### BEGIN SOLUTION
    return x + y, None
    ### END SOLUTION


def add_backward(dout: Value, cache: Any) -> tuple[Value, Value]:
    """Return dx and dy, given the cache of add_forward."""
    ### BEGIN SOLUTION
    return dout, dout
    ### END SOLUTION


def multiply_forward(x: Value, y: Value) -> tuple[Value, Any]:
    """Return out = x * y, element by element, and a cache."""
    ### BEGIN SOLUTION
    return x * y, (x, y)
    ### END SOLUTION


def multiply_backward(dout: Value, cache: Any) -> tuple[Value, Value]:
    """Return dx and dy, given the cache of multiply_forward. An input may be zero."""
    ### BEGIN SOLUTION
    x, y = cache
    return y * dout, x * dout
    ### END SOLUTION


def max_forward(x: Value, y: Value) -> tuple[Value, Any]:
    """Return out = the larger of x and y, element by element, and a cache."""
    ### BEGIN SOLUTION
    return np.maximum(x, y), (x, y)
    ### END SOLUTION


def max_backward(dout: Value, cache: Any) -> tuple[Value, Value]:
    """Return dx and dy, given the cache of max_forward.

    Where x equals y, give the gradient to either, or share it out: dx + dy must come to dout.
    """
    ### BEGIN SOLUTION
    x, y = cache
    return (x >= y) * dout, (x < y) * dout
    ### END SOLUTION


def sigmoid_forward(x: Value) -> tuple[Value, Any]:
    """Return out = 1 / (1 + exp(-x)) and a cache.

    x may be as large as 1000, of either sign. An overflow warning is harmless then, but a NaN is not.
    """
    ### BEGIN SOLUTION
    out = 1 / (1 + np.exp(-x))
    return out, out
    ### END SOLUTION


def sigmoid_backward(dout: Value, cache: Any) -> Value:
    """Return dx, given the cache of sigmoid_forward. It too must be free of NaN when x is large."""
    ### BEGIN SOLUTION
    out = cache
    return out * (1 - out) * dout
    ### END SOLUTION
