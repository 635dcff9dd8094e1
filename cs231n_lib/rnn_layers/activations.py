"""The function that keeps an LSTM's gates between 0 and 1."""

import numpy as np


def sigmoid(x: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + exp(-x)) for an array of any shape.

    The result must be finite for values as large as 1000, of either sign. If you wrote `sigmoid_forward` in
    Assignment 2, you may import it from `cs231n_lib.layers` and use it.
    """
    ### BEGIN SOLUTION
    return 0.5 + 0.5 * np.tanh(0.5 * x)  # the same function, in a form that cannot overflow
    ### END SOLUTION
