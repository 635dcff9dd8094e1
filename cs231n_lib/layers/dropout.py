"""Inverted dropout (after Srivastava and others, 2014)."""

from typing import Any

import numpy as np


def dropout_forward(x: np.ndarray, dropout_param: dict[str, Any]) -> tuple[np.ndarray, Any]:
    """Switch off a random part of x while training.

    In "train" mode, KEEP each value with probability p and set it to zero otherwise, independently for every
    value and afresh on every call. Scale the kept values so that the expected output is x.
    In "test" mode, the output equals x.

    Draw from NumPy's global generator (the functions of `np.random`), so that "seed" has its effect.

    Args:
        x: Any shape.
        dropout_param: Holds "mode" and "p", with 0 < p <= 1. It may hold a "seed", which makes every call
            draw the same numbers, as a numerical gradient check needs.

    Returns:
        out: The shape of x. Training is faster if it has the dtype of x too.
        cache: Whatever `dropout_backward` needs.
    """
    p, mode = dropout_param["p"], dropout_param["mode"]
    if mode not in ("train", "test"):
        raise ValueError(f"dropout_param['mode'] must be 'train' or 'test', not {mode!r}.")
    if not 0 < p <= 1:
        raise ValueError(f"dropout_param['p'] is the share to keep, above 0 and at most 1, not {p}.")
    if "seed" in dropout_param:
        np.random.seed(dropout_param["seed"])

    ### BEGIN SOLUTION
    if mode == "test":
        return x, None
    keep = np.random.random(x.shape) < p
    mask = (keep / p).astype(x.dtype)
    return x * mask, mask
    ### END SOLUTION


def dropout_backward(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Backpropagate through the call of `dropout_forward` that made the cache, in either mode.

    Args:
        dout: Gradient of the loss with respect to the output, the shape of x.
        cache: From `dropout_forward`.

    Returns:
        dx: The shape of x.
    """
    ### BEGIN SOLUTION
    mask = cache
    if mask is None:
        return dout
    return dout * mask
    ### END SOLUTION
