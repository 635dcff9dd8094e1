"""Transfer learning: a new linear classifier on the features of a network that stays frozen."""

import numpy as np


def fit_linear_head(
    features: np.ndarray, y: np.ndarray, num_classes: int, reg: float
) -> tuple[np.ndarray, np.ndarray]:
    """Fit a linear classifier exactly, by regularised least squares.

    Let T (N, num_classes) have a 1 in each example's true class and 0 elsewhere. Find W and b to minimise

        sum((features @ W + b - T) ** 2) / N + reg * sum(W ** 2).

    The bias is not regularised. There may be fewer examples than features, and a class may have no example.

    Args:
        features: (N, D).
        y: Integer labels from 0 to num_classes - 1, (N,).
        reg: Greater than zero.

    Returns:
        W (D, num_classes) and b (num_classes,).
    """
    ### BEGIN SOLUTION
    N, D = features.shape
    targets = np.eye(num_classes)[y]
    mean = features.mean(axis=0)
    centred = features - mean
    W = np.linalg.solve(centred.T @ centred / N + reg * np.eye(D), centred.T @ targets / N)
    b = targets.mean(axis=0) - mean @ W
    return W, b
    ### END SOLUTION
