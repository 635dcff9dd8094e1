"""Several attentions side by side, each on its own slice of the projected vectors."""

from typing import Any

import numpy as np

from cs231n_lib.attention.dot_product import attention_backward, attention_forward


def split_heads(x: np.ndarray, num_heads: int) -> np.ndarray:
    """Turn (N, T, D) into (N * num_heads, T, D / num_heads), so that the heads look like a larger batch.

    Row n * num_heads + j holds head j of example n: the j-th block of columns.
    """
    N, T, D = x.shape
    return x.reshape(N, T, num_heads, -1).swapaxes(1, 2).reshape(N * num_heads, T, D // num_heads)


def merge_heads(x: np.ndarray, num_heads: int) -> np.ndarray:
    """Undo `split_heads`."""
    _, T, width = x.shape
    return x.reshape(-1, num_heads, T, width).swapaxes(1, 2).reshape(-1, T, num_heads * width)


def multi_head_attention_forward(
    x: np.ndarray,
    memory: np.ndarray,
    Wq: np.ndarray,
    Wk: np.ndarray,
    Wv: np.ndarray,
    Wo: np.ndarray,
    num_heads: int,
    mask: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Let each position of x attend to the positions of `memory`. For self-attention, pass x as the memory.

    The queries are x Wq, the keys memory Wk and the values memory Wv. Each head runs `attention_forward` on
    its own block of their columns. The heads' outputs, side by side again, are multiplied by Wo. There are no
    biases.

    Args:
        x: (N, T, D).
        memory: (N, S, D).
        Wq, Wk, Wv, Wo: (D, D).
        num_heads: divides D.
        mask: as in `attention_forward`, the same for every head.

    Returns:
        out: (N, T, D).
        weights: (N, num_heads, T, S).
        cache: whatever your `multi_head_attention_backward` needs.
    """
    ### BEGIN SOLUTION
    q = split_heads(x @ Wq, num_heads)
    k = split_heads(memory @ Wk, num_heads)
    v = split_heads(memory @ Wv, num_heads)
    heads, weights, attention_cache = attention_forward(q, k, v, mask)
    merged = merge_heads(heads, num_heads)
    weights = weights.reshape(len(x), num_heads, *weights.shape[1:])
    return merged @ Wo, weights, (x, memory, Wq, Wk, Wv, Wo, num_heads, merged, attention_cache)
    ### END SOLUTION


def multi_head_attention_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
    """Backpropagate through multi-head attention.

    Treat x and the memory as two inputs even if they were one array: the caller adds their gradients.

    Args:
        dout: the gradient of the loss with respect to out, (N, T, D).
        cache: from `multi_head_attention_forward`.

    Returns:
        dx (N, T, D), dmemory (N, S, D), and dWq, dWk, dWv, dWo, each (D, D).
    """
    ### BEGIN SOLUTION
    x, memory, Wq, Wk, Wv, Wo, num_heads, merged, attention_cache = cache
    dheads = split_heads(dout @ Wo.T, num_heads)
    dq, dk, dv = (merge_heads(grad, num_heads) for grad in attention_backward(dheads, attention_cache))
    dx = dq @ Wq.T
    dmemory = dk @ Wk.T + dv @ Wv.T

    def weight_gradient(inputs: np.ndarray, doutputs: np.ndarray) -> np.ndarray:
        return np.concatenate(inputs).T @ np.concatenate(doutputs)  # every position of every example is a row

    dWq, dWk, dWv = weight_gradient(x, dq), weight_gradient(memory, dk), weight_gradient(memory, dv)
    return dx, dmemory, dWq, dWk, dWv, weight_gradient(merged, dout)
    ### END SOLUTION
