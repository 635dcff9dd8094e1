"""A task that needs nothing but memory: read a string of letters, and say which came first."""

import numpy as np

LETTERS = "ABCDEFGH"


def memory_task(
    length: int, num_train: int = 2400, num_val: int = 400, seed: int = 0
) -> dict[str, np.ndarray]:
    """Return the Solver's data: random strings of `length` letters, as integers, labelled by the first."""
    X = np.random.default_rng(seed).integers(len(LETTERS), size=(num_train + num_val, length))
    train, val = X[:num_train], X[num_train:]
    return {"X_train": train, "y_train": train[:, 0], "X_val": val, "y_val": val[:, 0]}
