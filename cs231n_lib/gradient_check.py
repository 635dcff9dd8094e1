"""Numerical gradients: slow and approximate, but hard to get wrong, so they test the analytic ones.

Each function nudges one entry of x at a time, in place, and puts it back. So f may ignore its argument and
read x from somewhere else, such as a network's `params`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def rel_error(a: ArrayLike, b: ArrayLike) -> float:
    """Return the largest |a - b| / (|a| + |b|) over two arrays of one shape: 0 if equal, 1 at worst."""
    a, b = np.asarray(a, dtype=np.float64), np.asarray(b, dtype=np.float64)
    if a.shape != b.shape:
        raise ValueError(f"Cannot compare an array of shape {a.shape} with one of shape {b.shape}.")
    # The floor keeps two entries that are both zero, up to rounding, from counting as far apart.
    return float(np.max(np.abs(a - b) / np.maximum(np.abs(a) + np.abs(b), 1e-8)))


def eval_numerical_gradient(
    f: Callable[[np.ndarray], Any], x: np.ndarray, verbose: bool = True, h: float = 1e-5
) -> np.ndarray:
    """Return the gradient at x of a function that returns one number. If verbose, print each entry."""
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        gradient[index] = _slope(f, x, index, h)
        if verbose:
            print(f"{index}: {gradient[index]:.6g}")
    return gradient


def eval_numerical_gradient_array(
    f: Callable[[np.ndarray], Any], x: np.ndarray, df: ArrayLike, h: float = 1e-5
) -> np.ndarray:
    """Return the gradient at x of sum(f(x) * df): what a backward pass gives for the upstream gradient df."""
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        gradient[index] = np.sum(_slope(f, x, index, h) * np.asarray(df))
    return gradient


def grad_check_sparse(
    f: Callable[[np.ndarray], Any],
    x: np.ndarray,
    analytic_grad: np.ndarray,
    num_checks: int = 10,
    h: float = 1e-5,
) -> None:
    """Print the numerical and the analytic gradient at a few random entries, for an x too large to cover."""
    if analytic_grad.shape != x.shape:
        raise ValueError(f"The gradient has shape {analytic_grad.shape}, but x has shape {x.shape}.")
    print(f"{'entry':<16}{'numerical':>14}{'analytic':>14}{'relative error':>17}")
    for _ in range(num_checks):
        index = tuple(int(np.random.randint(size)) for size in x.shape)
        numerical, analytic = float(_slope(f, x, index, h)), analytic_grad[index]
        print(f"{index!s:<16}{numerical:>14.6g}{analytic:>14.6g}{rel_error(numerical, analytic):>17.1e}")


def _slope(f: Callable[[np.ndarray], Any], x: np.ndarray, index: tuple[int, ...], h: float) -> np.ndarray:
    """The centred difference (f(x + h) - f(x - h)) / 2h along one entry of x."""
    if not np.issubdtype(x.dtype, np.floating):
        raise TypeError(f"x holds {x.dtype}, which cannot be nudged by {h}. Convert it to float64 first.")
    original = x[index]
    try:
        x[index] = original + h
        above = np.array(f(x), dtype=np.float64)  # a copy, since f may return a view of x
        x[index] = original - h
        below = np.array(f(x), dtype=np.float64)
    finally:
        x[index] = original
    return (above - below) / (2 * h)
