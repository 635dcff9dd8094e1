"""Centring, scaling, principal components and whitening. Examples are rows; no function needs a loop."""

import numpy as np


def center(X_train: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Subtract from each feature of X, (M, D), that feature's mean over X_train, (N, D).

    Either may hold integers, such as uint8 pixels. Return a new array of floats, (M, D).
    """
    ### BEGIN SOLUTION
    return X - np.mean(X_train, axis=0)
    ### END SOLUTION


def feature_scales(X: np.ndarray) -> np.ndarray:
    """Return what to divide each feature of X, (N, D), by to give it a spread of 1: shape (D,).

    That is its standard deviation, the root of the mean squared distance from its mean (divide by N, not
    N - 1). X need not be centred. A standard deviation below 1e-8 means a constant feature: return 1 for it.
    """
    ### BEGIN SOLUTION
    deviations = np.std(X, axis=0)
    return np.where(deviations < 1e-8, 1.0, deviations)
    ### END SOLUTION


def principal_components(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the directions along which the rows of X vary, from the most to the least.

    They are the eigenvectors of the covariance matrix Xc^T Xc / N, where Xc is X with its mean row
    subtracted. You may use anything in np.linalg.

    Args:
        X: examples, (N, D), not yet centred, with N greater than D.

    Returns:
        variances: (D,), the eigenvalues, largest first. A zero may come out slightly off, by rounding.
        components: (D, D), whose column j is a direction of length 1 with the variance variances[j].
            The columns are perpendicular, even where variances are equal. A direction and its negative are
            equally right.
    """
    ### BEGIN SOLUTION
    centered = center(X, X)
    covariance = centered.T @ centered / len(X)
    variances, components = np.linalg.eigh(covariance)
    return variances[::-1], components[:, ::-1]
    ### END SOLUTION


def reconstruct(X: np.ndarray, components: np.ndarray, k: int) -> np.ndarray:
    """Keep only the part of each example that lies along the first k components.

    Args:
        X: examples, (N, D), already centred. Do not centre them again.
        components: (D, D), as from principal_components.
        k: from 1 to D.

    Returns:
        (N, D): for each example, the nearest point that is a weighted sum of the first k components.
    """
    ### BEGIN SOLUTION
    kept = components[:, :k]
    coordinates = X @ kept
    return coordinates @ kept.T
    ### END SOLUTION


def pca_whitening(variances: np.ndarray, components: np.ndarray, k: int, eps: float) -> np.ndarray:
    """Return the matrix M, (D, k), for which X M holds the whitened coordinates of centred examples X.

    Column j of X M is the coordinate along component j, divided by sqrt(variances[j] + eps).

    Args:
        variances, components: (D,) and (D, D), as from principal_components.
        k: how many of the first components to keep, from 1 to D.
        eps: a positive number, which limits how much a direction can be stretched.
    """
    ### BEGIN SOLUTION
    return components[:, :k] / np.sqrt(variances[:k] + eps)
    ### END SOLUTION


def zca_whitening(variances: np.ndarray, components: np.ndarray, eps: float) -> np.ndarray:
    """Return the matrix M, (D, D), for which X M is whitened, but still in the original axes.

    It does what pca_whitening does with all D components, and then undoes the rotation.
    The arguments are as for pca_whitening.
    """
    ### BEGIN SOLUTION
    return pca_whitening(variances, components, len(variances), eps) @ components.T
    ### END SOLUTION
