"""A small Transformer that writes a caption while looking at a grid of image features."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cs231n_lib.attention.block import block_params, decoder_block_backward, decoder_block_forward
from cs231n_lib.attention.position import positional_encoding
from cs231n_lib.attention.sublayers import (
    norm_backward,
    norm_forward,
    temporal_relu_backward,
    temporal_relu_forward,
)
from cs231n_lib.rnn_layers.cells import random_weights
from cs231n_lib.rnn_layers.embedding import word_embedding_backward, word_embedding_forward
from cs231n_lib.rnn_layers.temporal_affine import temporal_affine_backward, temporal_affine_forward
from cs231n_lib.rnn_layers.temporal_softmax import temporal_softmax_loss

State = tuple[np.ndarray, np.ndarray]


class CaptioningTransformer:
    """One decoder block between word embeddings and word scores. Only `loss` is yours to write.

    An image is a grid of `num_cells` vectors of `input_dim` features. Each is projected to `model_dim`, and a
    learned vector for its place in the grid is added. That is the memory that the block attends to.
    """

    def __init__(
        self,
        word_to_idx: dict[str, int],
        num_cells: int,
        input_dim: int = 512,
        model_dim: int = 128,
        num_heads: int = 2,
        dtype: DTypeLike = np.float32,
    ) -> None:
        if model_dim % 2 or model_dim % num_heads:
            raise ValueError(
                f"model_dim must be even and a multiple of num_heads={num_heads}, not {model_dim}."
            )
        self.word_to_idx = word_to_idx
        self.idx_to_word = sorted(word_to_idx, key=word_to_idx.__getitem__)
        self.num_heads = num_heads
        self._null = word_to_idx["<NULL>"]
        params = {
            "W_proj": random_weights(input_dim, model_dim),
            "b_proj": np.zeros(model_dim),
            "W_place": 0.3 * np.random.randn(num_cells, model_dim),
            "W_embed": 0.5 * np.random.randn(len(word_to_idx), model_dim),
            **block_params(model_dim, 2 * model_dim),
            "gamma": np.ones(model_dim),
            "beta": np.zeros(model_dim),
            "W_vocab": random_weights(model_dim, len(word_to_idx)),
            "b_vocab": np.zeros(len(word_to_idx)),
        }
        self.params = {name: value.astype(dtype) for name, value in params.items()}

    def loss(self, grids: np.ndarray, captions: np.ndarray) -> tuple[float, dict[str, np.ndarray]]:
        """The loss of `CaptioningRNN.loss`, with `self.forward` and `self.backward` as the network.

        Args:
            grids: (N, num_cells, input_dim).
            captions: integers in [0, V), (N, T + 1), padded with `self._null`.

        Returns:
            loss, and its gradients with the keys of `params`.
        """
        ### BEGIN SOLUTION
        inputs, targets = captions[:, :-1], captions[:, 1:]
        scores, _, cache = self.forward(grids, inputs)
        loss, dscores = temporal_softmax_loss(scores, targets, targets != self._null)
        return loss, self.backward(dscores, cache)
        ### END SOLUTION

    def forward(self, grids: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray, Any]:
        """Read words (N, T). Return scores (N, T, V), attention (N, num_heads, T, num_cells) and a cache."""
        memory, memory_cache = self._remember(grids)
        hidden, weights, read_cache = self._read(words, memory)
        scores, vocab_cache = temporal_affine_forward(hidden, self.params["W_vocab"], self.params["b_vocab"])
        return scores, weights, (memory_cache, *read_cache, vocab_cache)

    def backward(self, dscores: np.ndarray, cache: Any) -> dict[str, np.ndarray]:
        """Return the gradient of every parameter, given that of the scores and the cache from `forward`."""
        memory_cache, embed_cache, block_cache, norm_cache, vocab_cache = cache
        grads = {}
        dx, grads["W_vocab"], grads["b_vocab"] = temporal_affine_backward(dscores, vocab_cache)
        dx, grads["gamma"], grads["beta"] = norm_backward(dx, norm_cache)
        dx, dmemory, block_grads = decoder_block_backward(dx, block_cache)
        grads["W_embed"] = word_embedding_backward(dx, embed_cache)
        grads["W_place"] = dmemory.sum(axis=0)
        _, grads["W_proj"], grads["b_proj"] = temporal_relu_backward(dmemory, memory_cache)
        return grads | block_grads

    def initial_state(self, grids: np.ndarray) -> State:
        """For `beam_search`. The state is the memory and all the words read so far, which are none."""
        return self._remember(grids)[0], np.zeros((len(grids), 0), dtype=int)

    def step(self, words: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """For `beam_search`. Read one more word of each caption; return scores (N, V) and the new state."""
        memory, so_far = state
        so_far = np.column_stack([so_far, words])
        hidden, _, _ = self._read(so_far, memory)
        scores, _ = temporal_affine_forward(hidden[:, -1:], self.params["W_vocab"], self.params["b_vocab"])
        return scores[:, 0], (memory, so_far)

    def _remember(self, grids: np.ndarray) -> tuple[np.ndarray, Any]:
        cells, cache = temporal_relu_forward(grids, self.params["W_proj"], self.params["b_proj"])
        return cells + self.params["W_place"], cache

    def _read(self, words: np.ndarray, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray, Any]:
        p = self.params
        x, embed_cache = word_embedding_forward(words, p["W_embed"])
        x = x + positional_encoding(*x.shape[1:]).astype(x.dtype)
        x, weights, block_cache = decoder_block_forward(x, memory, p, self.num_heads)
        x, norm_cache = norm_forward(x, p["gamma"], p["beta"])
        return x, weights, (embed_cache, block_cache, norm_cache)
