"""Telling attention, which knows no order, where each word stands."""

import numpy as np


def positional_encoding(T: int, D: int) -> np.ndarray:
    """Return a vector for each of the positions 0 to T - 1, as a (T, D) array. D is even.

    Columns 2j and 2j + 1 of row t hold the sine and the cosine of the same angle, t / 10000^(2j / D).
    """
    ### BEGIN SOLUTION
    angles = np.arange(T)[:, None] / 10000 ** (np.arange(0, D, 2) / D)
    encoding = np.empty((T, D))
    encoding[:, 0::2] = np.sin(angles)
    encoding[:, 1::2] = np.cos(angles)
    return encoding
    ### END SOLUTION
