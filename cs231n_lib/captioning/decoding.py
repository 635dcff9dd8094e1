"""Searching for the captions that a model finds most probable."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cs231n_lib.captioning.beam import beam_step
from cs231n_lib.fast_layers.threads import keep_freed_memory

MAX_WORDS = 20
IMAGES_AT_ONCE = 100
RULED_OUT = -1e9  # a score whose probability is exactly zero
NOT_WORDS = ("<NULL>", "<START>", "<UNK>")


def beam_search(model: Any, features: np.ndarray, width: int = 3, max_length: int = MAX_WORDS) -> np.ndarray:
    """Return the best caption that a beam of `width` finds for each image, as integers, (N, max_length).

    The model has `word_to_idx`, `initial_state(features)` and `step(words, state)`, and its state is a tuple
    of arrays with a row for each caption. A width of 1 is greedy search. Captions hold no <START> or <UNK>,
    and are padded with <NULL> after <END>.
    """
    null, start, end = (model.word_to_idx[token] for token in ("<NULL>", "<START>", "<END>"))
    banned = [model.word_to_idx[token] for token in NOT_WORDS if token in model.word_to_idx]
    if not 1 <= width <= len(model.word_to_idx) - len(banned):
        raise ValueError(f"The beam's width must be from 1 to the number of words, not {width}.")

    N = len(features)
    results = np.full((N, max_length), null, dtype=np.int32)
    images = np.arange(N)  # those still being searched
    state = model.initial_state(features)
    captions = np.full((N, 1, 1), start)  # (images, captions of each, words so far)
    totals = np.zeros((N, 1), dtype=state[0].dtype)
    finished = np.zeros((N, 1), dtype=bool)
    for length in range(1, max_length + 1):
        n, K = totals.shape
        scores, state = model.step(captions[:, :, -1].ravel(), state)
        scores[:, banned] = RULED_OUT
        parents, words, totals = beam_step(totals, scores.reshape(n, K, -1), finished, width, null)
        parents, words = np.asarray(parents, dtype=int), np.asarray(words, dtype=int)

        rows = np.arange(n)[:, None]
        captions = np.concatenate([captions[rows, parents], words[:, :, None]], axis=2)
        finished = finished[rows, parents] | (words == end)
        results[images, :length] = captions[:, 0, 1:]

        # Totals only fall, so once an image's best caption has ended, nothing can overtake it.
        going = ~finished[:, 0]
        if not going.any():
            break
        state = tuple(part[(rows * K + parents)[going].ravel()] for part in state)
        images, captions, totals, finished = images[going], captions[going], totals[going], finished[going]
    return results


def to_words(caption: np.ndarray, idx_to_word: list[str]) -> list[str]:
    """Return the words of one written caption, up to and without its <END>."""
    words = [idx_to_word[int(index)] for index in caption]
    return words[: words.index("<END>")] if "<END>" in words else words


def write_captions(model: Any, features: Any, scaling: Callable, width: int = 3) -> list[list[str]]:
    """Scale the features of any number of images and caption them by beam search, in bounded memory.

    Each caption is a list of words.
    """
    keep_freed_memory()
    return [
        to_words(caption, model.idx_to_word)
        for first in range(0, len(features), IMAGES_AT_ONCE)
        for caption in beam_search(model, scaling(features[first : first + IMAGES_AT_ONCE]), width)
    ]
