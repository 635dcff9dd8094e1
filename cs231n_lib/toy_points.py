"""Labelled points in the plane, where a classifier's whole decision can be drawn."""

import numpy as np


def spirals(per_class: int, noise: float = 0.1, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return three interleaved spiral arms: points X, (3 * per_class, 2), and labels y, in random order.

    Each point is moved off its arm by Gaussian noise with standard deviation `noise`.
    """
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(3), per_class))
    radius = rng.uniform(0.2, 1.5, len(y))
    angle = 3 * radius + 2 * np.pi * y / 3
    on_arm = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return on_arm + rng.normal(0, noise, on_arm.shape), y
