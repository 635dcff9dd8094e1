"""Writing new text with a trained model, by feeding it its own choices."""

from typing import Any

import numpy as np

from cs231n_lib.text.corpus import encode_words, join_words, split_words


def draw(scores: np.ndarray, temperature: float, rng: np.random.Generator) -> int:
    """Draw an index with probability softmax(scores / temperature). At temperature 0, take the best.

    Adding Gumbel noise and taking the largest draws from exactly that distribution.
    """
    if temperature < 0:
        raise ValueError(f"The temperature must be 0 or more, not {temperature}.")
    return int(np.argmax(scores + temperature * rng.gumbel(size=len(scores))))


def write_characters(
    model: Any, alphabet: str, prompt: str, length: int = 200, temperature: float = 1.0, seed: int = 0
) -> str:
    """Return the prompt and `length` more characters from a `CharRNN`."""
    if not prompt or not set(prompt) <= set(alphabet):
        raise ValueError(f"The prompt must be one or more of the text's characters: {alphabet!r}.")
    rng = np.random.default_rng(seed)
    unread, h, text = [alphabet.index(character) for character in prompt], model.zero_state(1), prompt
    for _ in range(length):
        scores, h = model.loss(np.array([unread]), None, h)
        unread = [draw(scores[0, -1], temperature, rng)]
        text += alphabet[unread[0]]
    return text


def write_words(
    model: Any,
    word_to_idx: dict[str, int],
    prompt: str,
    length: int = 40,
    temperature: float = 0.0,
    seed: int = 0,
) -> str:
    """Return the prompt and `length` more words from a `SequenceClassifier` that predicts the next word.

    At each step the model sees as many words as the prompt has, so give as many as it was trained on.
    """
    words = split_words(prompt)
    if not words:
        raise ValueError("The prompt has no words. Give a few words from the text.")
    if unknown := [word for word in words if word not in word_to_idx]:
        raise ValueError(
            f"The vocabulary lacks {', '.join(map(repr, unknown))}. Use common words from the text."
        )
    rng = np.random.default_rng(seed)
    idx_to_word = {index: word for word, index in word_to_idx.items()}
    context = len(words)
    for _ in range(length):
        scores = model.loss(encode_words(words[-context:], word_to_idx)[None])[0]
        words.append(idx_to_word[1 + draw(scores[1:], temperature, rng)])  # never <UNK>
    return join_words(words)
