"""Where a Transformer captioner looks while it writes."""

from typing import Any

import numpy as np

from cs231n_lib.captioning.decoding import beam_search, to_words


def caption_with_attention(model: Any, grid: np.ndarray, width: int = 3) -> tuple[list[str], np.ndarray]:
    """Caption one scaled grid of features (cells, D).

    Returns the words, and the attention over the cells as each was chosen, averaged over heads: (words,
    cells).
    """
    caption = beam_search(model, grid[None], width)[0]
    words = to_words(caption, model.idx_to_word)
    read = np.concatenate([[model.word_to_idx["<START>"]], caption])
    _, weights, _ = model.forward(grid[None], read[None])
    return words, weights[0].mean(axis=0)[: len(words)]
