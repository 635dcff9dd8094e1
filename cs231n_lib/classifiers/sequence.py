"""A recurrent network that reads a whole sequence and then gives one answer."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cs231n_lib.layers.affine import affine_backward, affine_forward
from cs231n_lib.layers.losses import softmax_loss
from cs231n_lib.rnn_layers.cells import random_weights, recurrent_params
from cs231n_lib.rnn_layers.embedding import word_embedding_backward, word_embedding_forward
from cs231n_lib.rnn_layers.lstm import lstm_backward, lstm_forward
from cs231n_lib.rnn_layers.vanilla import rnn_backward, rnn_forward


class SequenceClassifier:
    """Embedding, a recurrent layer, and an affine layer from the last hidden state to C class scores.

    `cell_type` is "rnn" or "lstm". `params` holds W_embed (V, D); the recurrent layer's Wx, Wh and b; and
    W_out (H, C) and b_out (C,). `forget_bias` is where the biases of an LSTM's forget gate start.
    """

    def __init__(
        self,
        vocab_size: int,
        num_classes: int,
        wordvec_dim: int = 32,
        hidden_dim: int = 64,
        cell_type: str = "lstm",
        forget_bias: float = 1.0,
        dtype: DTypeLike = np.float32,
    ) -> None:
        self.cell_type = cell_type
        self.hidden_dim = hidden_dim
        self.dtype = dtype
        params = {
            "W_embed": np.random.randn(vocab_size, wordvec_dim),
            **recurrent_params(cell_type, wordvec_dim, hidden_dim, forget_bias),
            "W_out": random_weights(hidden_dim, num_classes),
            "b_out": np.zeros(num_classes),
        }
        self.params = {name: value.astype(dtype) for name, value in params.items()}

    def loss(self, X: np.ndarray, y: np.ndarray | None = None) -> Any:
        """Classify sequences, each read from a hidden state of zeros.

        The loss is `softmax_loss` of the scores. There is no regularisation.

        Args:
            X: symbols as integers in [0, V), (N, T).
            y: a class in [0, C) for each sequence, (N,), or None.

        Returns:
            If y is None: scores, (N, C). Otherwise: loss, grads, where grads has the keys of `params`.
        """
        p = self.params
        h0 = np.zeros((len(X), self.hidden_dim), dtype=self.dtype)
        ### BEGIN SOLUTION
        forward = lstm_forward if self.cell_type == "lstm" else rnn_forward
        backward = lstm_backward if self.cell_type == "lstm" else rnn_backward
        vectors, embed_cache = word_embedding_forward(X, p["W_embed"])
        h, recurrent_cache = forward(vectors, h0, p["Wx"], p["Wh"], p["b"])
        scores, out_cache = affine_forward(h[:, -1], p["W_out"], p["b_out"])
        if y is None:
            return scores

        loss, dscores = softmax_loss(scores, y)
        grads = {}
        dlast_h, grads["W_out"], grads["b_out"] = affine_backward(dscores, out_cache)
        dh = np.zeros_like(h)
        dh[:, -1] = dlast_h
        dvectors, _, grads["Wx"], grads["Wh"], grads["b"] = backward(dh, recurrent_cache)
        grads["W_embed"] = word_embedding_backward(dvectors, embed_cache)
        return loss, grads
        ### END SOLUTION
