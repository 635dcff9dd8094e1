"""Bringing image features to a size that a network can learn from."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scaling:
    """Call it on features whose last axis has length D. `mean` and `scale` are (D,)."""

    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, length: float = 5.0) -> "Scaling":
        """Centre each training feature and give all the same spread, so that vectors are about `length` long.

        Adam moves every weight at much the same pace, so hundreds of inputs that each have a spread of 1
        would soon drive the next layer into saturation.
        """
        rows = features.reshape(-1, features.shape[-1])
        spread = rows.std(axis=0)
        # A feature that hardly varies in training must not be blown up on the day that it does.
        spread = np.maximum(spread, 0.25 * spread.mean() + 1e-8)
        return cls(rows.mean(axis=0), length / len(spread) ** 0.5 / spread)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return (features - self.mean) * self.scale
