"""Helpers for drawing the numbers of a case."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

T = TypeVar("T")


def redraw(draw: Callable[[], T], acceptable: Callable[[T], bool | np.bool_]) -> T:
    """Draw until the result is acceptable, for instance clear of ties and kinks."""
    for _ in range(10_000):
        drawn = draw()
        if acceptable(drawn):
            return drawn
    raise RuntimeError("No acceptable case in 10,000 draws: make the condition easier to meet.")


def normal(rng: np.random.Generator, **shapes: tuple[int, ...]) -> dict[str, np.ndarray]:
    """Standard normal arrays by name: normal(rng, x=(3, 4), b=(4,))."""
    return {name: rng.standard_normal(shape) for name, shape in shapes.items()}


def away_from_zero(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Values of both signs, none within 0.1 of the kink at zero."""
    size = int(np.prod(shape))
    signs = rng.permutation(np.resize([1.0, -1.0], size))
    return (signs * (0.1 + np.abs(rng.standard_normal(size)))).reshape(shape)
