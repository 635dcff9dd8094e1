"""Scaled dot-product attention (Vaswani and others, 2017)."""

from typing import Any

import numpy as np


def causal_mask(T: int) -> np.ndarray:
    """Return the (T, T) mask that lets each position attend to itself and to earlier positions only."""
    return np.tri(T, dtype=bool)


def attention_forward(
    q: np.ndarray, k: np.ndarray, v: np.ndarray, mask: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Give each query an average of the values, weighted by how well their keys match it.

    The score of query t for key s is their dot product divided by sqrt(D). A query's weights are the softmax
    of its scores over the keys that the mask allows it, and zero for the others. The result must stay finite
    when scores are in the thousands.

    Args:
        q: queries, (N, T, D).
        k: keys, (N, S, D).
        v: values, (N, S, E).
        mask: booleans, (T, S), True where query t MAY attend to key s. Each row has a True. None allows all.

    Returns:
        out: (N, T, E).
        weights: (N, T, S).
        cache: whatever your `attention_backward` needs.
    """
    ### BEGIN SOLUTION
    scale = q.shape[2] ** -0.5
    scores = scale * (q @ k.swapaxes(1, 2))
    if mask is not None:
        scores = np.where(mask, scores, -np.inf)
    weights = np.exp(scores - scores.max(axis=2, keepdims=True))
    weights /= weights.sum(axis=2, keepdims=True)
    return weights @ v, weights, (q, k, v, weights, scale)
    ### END SOLUTION


def attention_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Backpropagate through attention. The loss depends on `out` alone, and not on the weights.

    Args:
        dout: the gradient of the loss with respect to out, (N, T, E).
        cache: from `attention_forward`.

    Returns:
        dq (N, T, D), dk (N, S, D), dv (N, S, E).
    """
    ### BEGIN SOLUTION
    q, k, v, weights, scale = cache
    dv = weights.swapaxes(1, 2) @ dout
    dweights = dout @ v.swapaxes(1, 2)
    # A masked key has weight zero, so it gets no gradient here without any help from the mask.
    dscores = weights * (dweights - np.sum(dweights * weights, axis=2, keepdims=True))
    dq = scale * (dscores @ k)
    dk = scale * (dscores.swapaxes(1, 2) @ q)
    return dq, dk, dv
    ### END SOLUTION
