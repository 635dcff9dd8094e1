"""The Transformer's decoder block."""

from typing import Any

import numpy as np

from cs231n_lib.attention.dot_product import causal_mask
from cs231n_lib.attention.multi_head import multi_head_attention_backward, multi_head_attention_forward
from cs231n_lib.attention.sublayers import (
    norm_backward,
    norm_forward,
    temporal_relu_backward,
    temporal_relu_forward,
)
from cs231n_lib.rnn_layers.cells import random_weights
from cs231n_lib.rnn_layers.temporal_affine import temporal_affine_backward, temporal_affine_forward

Params = dict[str, np.ndarray]
SELF = ("Wq1", "Wk1", "Wv1", "Wo1")
CROSS = ("Wq2", "Wk2", "Wv2", "Wo2")


def block_params(D: int, hidden_dim: int) -> Params:
    """Return starting parameters for a block of width D whose third stage has `hidden_dim` hidden units."""
    params = {name: random_weights(D, D) for name in SELF + CROSS}
    for stage in "123":
        params[f"gamma{stage}"], params[f"beta{stage}"] = np.ones(D), np.zeros(D)
    params["W_up"], params["b_up"] = random_weights(D, hidden_dim), np.zeros(hidden_dim)
    params["W_down"], params["b_down"] = random_weights(hidden_dim, D), np.zeros(D)
    return params


def decoder_block_forward(
    x: np.ndarray, memory: np.ndarray, p: Params, num_heads: int
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Three stages. Each takes a layer-normalised copy of x, computes something from it, and ADDS that to x.

    1. Norm (gamma1, beta1), then self-attention under `causal_mask` (Wq1, Wk1, Wv1, Wo1).
    2. Norm (gamma2, beta2), then unmasked attention to the memory as it is given (Wq2, Wk2, Wv2, Wo2).
    3. Norm (gamma3, beta3), then affine and ReLU (W_up, b_up), then affine (W_down, b_down).

    Args:
        x: a vector for each word, (N, T, D).
        memory: a vector for each place in the image, (N, S, D).
        p: the parameters named above.
        num_heads: of both attentions.

    Returns:
        out: x after the third stage, (N, T, D).
        weights: those of the second stage, (N, num_heads, T, S).
        cache: whatever your `decoder_block_backward` needs.
    """
    ### BEGIN SOLUTION
    normed, norm1 = norm_forward(x, p["gamma1"], p["beta1"])
    Wq, Wk, Wv, Wo = (p[name] for name in SELF)
    mask = causal_mask(x.shape[1])
    change, _, attend1 = multi_head_attention_forward(normed, normed, Wq, Wk, Wv, Wo, num_heads, mask)
    x1 = x + change

    normed, norm2 = norm_forward(x1, p["gamma2"], p["beta2"])
    Wq, Wk, Wv, Wo = (p[name] for name in CROSS)
    change, weights, attend2 = multi_head_attention_forward(normed, memory, Wq, Wk, Wv, Wo, num_heads)
    x2 = x1 + change

    normed, norm3 = norm_forward(x2, p["gamma3"], p["beta3"])
    hidden, up = temporal_relu_forward(normed, p["W_up"], p["b_up"])
    change, down = temporal_affine_forward(hidden, p["W_down"], p["b_down"])
    return x2 + change, weights, (norm1, attend1, norm2, attend2, norm3, up, down)
    ### END SOLUTION


def decoder_block_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, Params]:
    """Backpropagate through the block.

    Args:
        dout: the gradient of the loss with respect to out, (N, T, D).
        cache: from `decoder_block_forward`.

    Returns:
        dx (N, T, D), dmemory (N, S, D), and a dict with the gradient of each of the block's 18 parameters.
    """
    ### BEGIN SOLUTION
    norm1, attend1, norm2, attend2, norm3, up, down = cache
    grads = {}
    dhidden, grads["W_down"], grads["b_down"] = temporal_affine_backward(dout, down)
    dnormed, grads["W_up"], grads["b_up"] = temporal_relu_backward(dhidden, up)
    dbranch, grads["gamma3"], grads["beta3"] = norm_backward(dnormed, norm3)
    dx2 = dout + dbranch

    dnormed, dmemory, *dweights = multi_head_attention_backward(dx2, attend2)
    grads.update(zip(CROSS, dweights, strict=True))
    dbranch, grads["gamma2"], grads["beta2"] = norm_backward(dnormed, norm2)
    dx1 = dx2 + dbranch

    as_queries, as_memory, *dweights = multi_head_attention_backward(dx1, attend1)
    grads.update(zip(SELF, dweights, strict=True))
    dbranch, grads["gamma1"], grads["beta1"] = norm_backward(as_queries + as_memory, norm1)
    return dx1 + dbranch, dmemory, grads
    ### END SOLUTION
