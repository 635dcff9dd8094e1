"""Word embeddings: a learned vector for each entry of a vocabulary."""

from typing import Any

import numpy as np


def word_embedding_forward(x: np.ndarray, W: np.ndarray) -> tuple[np.ndarray, Any]:
    """Replace each word by its vector.

    Args:
        x: words as integers in [0, V), (N, T).
        W: a row for each word of the vocabulary, (V, D).

    Returns:
        out: (N, T, D), where out[n, t] is the vector of the word x[n, t].
        cache: whatever your `word_embedding_backward` needs.
    """
    ### BEGIN SOLUTION
    return W[x], (x, W)
    ### END SOLUTION


def word_embedding_backward(dout: np.ndarray, cache: Any) -> np.ndarray:
    """Return the gradient with respect to the vectors. Words are integers, so they have no gradient.

    Args:
        dout: the gradient of the loss with respect to out, (N, T, D).
        cache: from `word_embedding_forward`.

    Returns:
        dW: (V, D). A word may occur any number of times in the batch, or not at all.
    """
    ### BEGIN SOLUTION
    x, W = cache
    dW = np.zeros_like(W)
    np.add.at(dW, x, dout)
    return dW
    ### END SOLUTION
