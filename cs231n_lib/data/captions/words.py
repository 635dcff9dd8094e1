"""Captions as lists of words, and as arrays of word numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

SPECIAL = ("<NULL>", "<START>", "<END>", "<UNK>")
MAX_WORDS = 20
LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0eff]"  # \w lacks accents and the vowels of Indic scripts


def tokenize(text: str) -> list[str]:
    """Return a caption's words in lower case. Punctuation goes, except inside a word, as in "t-shirt"."""
    return re.findall(rf"{LETTER}+(?:['’-]{LETTER}+)*", unicodedata.normalize("NFC", text).lower())


def common_words(captions: Sequence[list[str]]) -> list[str]:
    """Return the special tokens and then, alphabetically, the words that are common enough to learn.

    That is five uses, or fewer in a set of under 5,000 captions, which would else lose most of its words.
    """
    enough = min(5, len(captions) // 1000)
    uses = Counter(word for caption in captions for word in caption)
    return [*SPECIAL, *sorted(word for word in uses if uses[word] >= enough)]


def encode_captions(captions: Sequence[list[str]], word_to_idx: Mapping[str, int]) -> np.ndarray:
    """Return int32 rows of <START>, words, <END> and as many <NULL> as fill the row.

    A caption is cut after MAX_WORDS words. It then gets no <END>, because the sentence did not end there.
    """
    width = min(MAX_WORDS, max(map(len, captions))) + 2
    encoded = np.full((len(captions), width), word_to_idx["<NULL>"], np.int32)
    unknown = word_to_idx["<UNK>"]
    for row, words in zip(encoded, captions, strict=True):
        tokens = ["<START>", *words, "<END>"] if len(words) <= MAX_WORDS else ["<START>", *words[:MAX_WORDS]]
        row[: len(tokens)] = [word_to_idx.get(token, unknown) for token in tokens]
    return encoded
