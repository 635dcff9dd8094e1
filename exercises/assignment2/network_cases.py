"""What the declarations of the fully connected networks' losses share."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

PLAIN_LAYERS = ("affine_forward", "affine_backward", "relu_forward", "relu_backward", "softmax_loss")

NO_HALF = "This assignment's penalty has a factor of 0.5, which cancels the 2 in its gradient."
NO_PENALTY_GRADIENT = (
    "The penalty is part of the loss, so it adds a term to the gradient of every weight matrix."
)
PENALTY_GRADIENT_DOUBLED = (
    "The penalty's gradient is twice too large. The 0.5 in the loss cancels the square's 2."
)


def vector_gradients(layers: int) -> tuple[str, ...]:
    return tuple(
        f"grads['{name}{layer}']" for name in ("b", "gamma", "beta") for layer in range(1, layers + 1)
    )


def network(
    rng: np.random.Generator,
    shape: tuple[int, ...],
    widths: Sequence[int],
    reg: float,
    normalized: bool = False,
) -> dict[str, Any]:
    """A batch of this shape, and parameters for layers of these widths, the last being the classes."""
    params = {}
    for layer, (fan_in, width) in enumerate(pairwise([int(np.prod(shape[1:])), *widths]), 1):
        params[f"W{layer}"] = rng.standard_normal((fan_in, width)) / np.sqrt(fan_in)
        params[f"b{layer}"] = rng.uniform(0.1, 0.6, width)  # positive, so that no narrow layer goes silent
        if normalized and layer < len(widths):
            params[f"gamma{layer}"] = rng.uniform(0.5, 1.5, width)
            params[f"beta{layer}"] = rng.uniform(-0.3, 0.5, width)
    return {
        "X": rng.standard_normal(shape),
        "y": rng.integers(widths[-1], size=shape[0]),
        "params": params,
        "reg": reg,
    }
