"""A recurrent network that writes a caption for an image."""

import numpy as np
from numpy.typing import DTypeLike

from cs231n_lib.layers.affine import affine_backward, affine_forward
from cs231n_lib.rnn_layers.cells import random_weights, recurrent_params
from cs231n_lib.rnn_layers.embedding import word_embedding_backward, word_embedding_forward
from cs231n_lib.rnn_layers.lstm import lstm_backward, lstm_forward, lstm_step_forward
from cs231n_lib.rnn_layers.temporal_affine import temporal_affine_backward, temporal_affine_forward
from cs231n_lib.rnn_layers.temporal_softmax import temporal_softmax_loss
from cs231n_lib.rnn_layers.vanilla import rnn_backward, rnn_forward, rnn_step_forward

State = tuple[np.ndarray, np.ndarray]


class CaptioningRNN:
    """Image features set the first hidden state, and a recurrent layer goes on from there, word by word.

    `cell_type` is "rnn" or "lstm". With D features, V words, word vectors of size W and H hidden units,
    `params` holds:

        W_proj (D, H), b_proj (H,)     features to the first hidden state: affine, with no nonlinearity
        W_embed (V, W)                 words to vectors
        Wx, Wh, b                      the recurrent layer
        W_vocab (H, V), b_vocab (V,)   hidden state to scores for the next word

    `_null`, `_start` and `_end` are the indices of <NULL>, <START> and <END>.
    """

    def __init__(
        self,
        word_to_idx: dict[str, int],
        input_dim: int = 512,
        wordvec_dim: int = 128,
        hidden_dim: int = 128,
        cell_type: str = "rnn",
        dtype: DTypeLike = np.float32,
    ) -> None:
        self.cell_type = cell_type
        self.dtype = dtype
        self.word_to_idx = word_to_idx
        self.idx_to_word = sorted(word_to_idx, key=word_to_idx.__getitem__)
        self._null = word_to_idx["<NULL>"]
        self._start = word_to_idx["<START>"]
        self._end = word_to_idx["<END>"]
        params = {
            "W_proj": random_weights(input_dim, hidden_dim),
            "b_proj": np.zeros(hidden_dim),
            "W_embed": np.random.randn(len(word_to_idx), wordvec_dim),
            **recurrent_params(cell_type, wordvec_dim, hidden_dim, forget_bias=1.0),
            "W_vocab": random_weights(hidden_dim, len(word_to_idx)),
            "b_vocab": np.zeros(len(word_to_idx)),
        }
        self.params = {name: value.astype(dtype) for name, value in params.items()}

    def loss(self, features: np.ndarray, captions: np.ndarray) -> tuple[float, dict[str, np.ndarray]]:
        """Measure how well the network predicts each word of the true captions from the words before it.

        The network reads every column of `captions` but the last. At each step its target is the word in the
        next column, unless that is <NULL>. The loss is `temporal_softmax_loss`, with no regularisation.

        Args:
            features: (N, D).
            captions: integers in [0, V), (N, T + 1). A row is <START>, words, <END>, then <NULL> as padding.

        Returns:
            loss: a number.
            grads: its gradients, with the keys of `params`.
        """
        p = self.params
        ### BEGIN SOLUTION
        inputs, targets = captions[:, :-1], captions[:, 1:]
        forward = lstm_forward if self.cell_type == "lstm" else rnn_forward
        backward = lstm_backward if self.cell_type == "lstm" else rnn_backward

        h0, proj_cache = affine_forward(features, p["W_proj"], p["b_proj"])
        vectors, embed_cache = word_embedding_forward(inputs, p["W_embed"])
        h, recurrent_cache = forward(vectors, h0, p["Wx"], p["Wh"], p["b"])
        scores, vocab_cache = temporal_affine_forward(h, p["W_vocab"], p["b_vocab"])
        loss, dscores = temporal_softmax_loss(scores, targets, targets != self._null)

        grads = {}
        dh, grads["W_vocab"], grads["b_vocab"] = temporal_affine_backward(dscores, vocab_cache)
        dvectors, dh0, grads["Wx"], grads["Wh"], grads["b"] = backward(dh, recurrent_cache)
        grads["W_embed"] = word_embedding_backward(dvectors, embed_cache)
        _, grads["W_proj"], grads["b_proj"] = affine_backward(dh0, proj_cache)
        return loss, grads
        ### END SOLUTION

    def initial_state(self, features: np.ndarray) -> State:
        """Return the state (h, c) before the first word, the same as in training, for features (N, D).

        h and c are both (N, H). A vanilla RNN has no cell, so its c is zeros that are never used.
        """
        p = self.params
        ### BEGIN SOLUTION
        h, _ = affine_forward(features, p["W_proj"], p["b_proj"])
        return h, np.zeros_like(h)
        ### END SOLUTION

    def step(self, words: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """Read one more word of each caption.

        Args:
            words: integers in [0, V), (N,).
            state: (h, c), from `initial_state` or from the step before.

        Returns:
            scores: for the next word, before any softmax, (N, V).
            state: the new (h, c). A vanilla RNN hands c on as it came.
        """
        p = self.params
        h, c = state
        ### BEGIN SOLUTION
        vectors = p["W_embed"][words]
        if self.cell_type == "lstm":
            h, c, _ = lstm_step_forward(vectors, h, c, p["Wx"], p["Wh"], p["b"])
        else:
            h, _ = rnn_step_forward(vectors, h, p["Wx"], p["Wh"], p["b"])
        scores, _ = affine_forward(h, p["W_vocab"], p["b_vocab"])
        return scores, (h, c)
        ### END SOLUTION

    def sample(self, features: np.ndarray, max_length: int = 30) -> np.ndarray:
        """Write captions greedily: read <START>, take the word with the highest score, read that, and so on.

        Write the loop here: the given `beam_search` may not be called.

        Args:
            features: (N, D).
            max_length: how many words to write.

        Returns:
            captions: integers, (N, max_length). Column 0 is the first word written, not <START>. What stands
                after a row's first <END> does not matter.
        """
        ### BEGIN SOLUTION
        state = self.initial_state(features)
        words = np.full(len(features), self._start)
        captions = np.empty((len(features), max_length), dtype=np.int32)
        for t in range(max_length):
            scores, state = self.step(words, state)
            words = scores.argmax(axis=1)
            captions[:, t] = words
        return captions
        ### END SOLUTION
