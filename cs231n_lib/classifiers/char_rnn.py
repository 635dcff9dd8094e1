"""A vanilla RNN that predicts the next character of a text."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cs231n_lib.rnn_layers.cells import random_weights, recurrent_params
from cs231n_lib.rnn_layers.embedding import word_embedding_backward, word_embedding_forward
from cs231n_lib.rnn_layers.temporal_affine import temporal_affine_backward, temporal_affine_forward
from cs231n_lib.rnn_layers.temporal_softmax import temporal_softmax_loss
from cs231n_lib.rnn_layers.vanilla import rnn_backward, rnn_forward


class CharRNN:
    """Embedding, vanilla RNN, temporal affine: a score for each of V characters at every step.

    `params` holds W_embed (V, D); Wx (D, H), Wh (H, H) and b (H,); W_vocab (H, V) and b_vocab (V,).
    """

    def __init__(
        self, vocab_size: int, wordvec_dim: int = 32, hidden_dim: int = 128, dtype: DTypeLike = np.float32
    ) -> None:
        params = {
            "W_embed": np.random.randn(vocab_size, wordvec_dim),
            **recurrent_params("rnn", wordvec_dim, hidden_dim),
            "W_vocab": random_weights(hidden_dim, vocab_size),
            "b_vocab": np.zeros(vocab_size),
        }
        self.params = {name: value.astype(dtype) for name, value in params.items()}

    def zero_state(self, N: int) -> np.ndarray:
        """Return the hidden state, (N, H), of N sequences that have not begun."""
        Wh = self.params["Wh"]
        return np.zeros((N, len(Wh)), dtype=Wh.dtype)

    def loss(self, x: np.ndarray, y: np.ndarray | None, h0: np.ndarray) -> tuple[Any, ...]:
        """Read the characters x, starting from the hidden state h0.

        The loss is `temporal_softmax_loss` with every step counted. There is no regularisation.

        Args:
            x: characters as integers in [0, V), (N, T).
            y: the character that follows each of those, (N, T), or None.
            h0: (N, H).

        Returns:
            If y is None: scores (N, T, V), last_h.
            Otherwise: loss, grads, last_h, where grads has the keys of `params`.
            last_h is the hidden state after the last step, (N, H).
        """
        p = self.params
        ### BEGIN SOLUTION
        vectors, embed_cache = word_embedding_forward(x, p["W_embed"])
        h, rnn_cache = rnn_forward(vectors, h0, p["Wx"], p["Wh"], p["b"])
        scores, vocab_cache = temporal_affine_forward(h, p["W_vocab"], p["b_vocab"])
        last_h = h[:, -1]
        if y is None:
            return scores, last_h

        loss, dscores = temporal_softmax_loss(scores, y, np.ones(y.shape, dtype=bool))
        grads = {}
        dh, grads["W_vocab"], grads["b_vocab"] = temporal_affine_backward(dscores, vocab_cache)
        dvectors, _, grads["Wx"], grads["Wh"], grads["b"] = rnn_backward(dh, rnn_cache)
        grads["W_embed"] = word_embedding_backward(dvectors, embed_cache)
        return loss, grads, last_h
        ### END SOLUTION
