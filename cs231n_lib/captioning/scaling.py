"""Bringing image features to the size that a network's starting weights expect."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scaling:
    """Call it on features whose last axis has length D. `mean` and `scale` are (D,)."""

    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray) -> "Scaling":
        """Centre each feature of the training set, and give it a spread of about 1."""
        rows = features.reshape(-1, features.shape[-1])
        spread = rows.std(axis=0)
        # A feature that hardly varies in training must not be blown up on the day that it does.
        return cls(rows.mean(axis=0), 1 / np.maximum(spread, 0.25 * spread.mean() + 1e-8))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return (features - self.mean) * self.scale
