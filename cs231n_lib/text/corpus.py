"""Reading a text and cutting it into training examples."""

import re
from pathlib import Path

import numpy as np

FABLE = Path(__file__).with_name("fable.txt")
MIN_WORDS = 100
MAX_BYTES = 2_000_000


def read_text(path: str | Path | None = None) -> str:
    """Return a UTF-8 text file, or the built-in fable, with every run of white space as one space."""
    file = FABLE if path is None else Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(f"There is no file {file.resolve()}. Give the path of a plain text file.")
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(
            f"{file} is over {MAX_BYTES // 10**6} MB. Copy a part of it to a new file, and use that."
        )
    try:
        text = " ".join(file.read_text(encoding="utf-8-sig").split())
    except UnicodeDecodeError:
        raise ValueError(f"{file} is not UTF-8 text. Save it again as plain text in UTF-8.") from None
    if len(split_words(text)) < MIN_WORDS:
        raise ValueError(f"{file} is too short to learn from. Use a text of at least {MIN_WORDS} words.")
    return text


def split_words(text: str) -> list[str]:
    """Split a text into lower-case words and punctuation marks. A word keeps its inner apostrophes."""
    return re.findall(r"\w+(?:['’]\w+)*|[^\w\s]", text.lower())


def join_words(words: list[str]) -> str:
    """Join words with spaces, except before the marks that end a clause."""
    return re.sub(r" ([.,;:!?])", r"\1", " ".join(words))


def encode_characters(text: str) -> tuple[np.ndarray, str]:
    """Return the text as integers, and its alphabet: character i of the alphabet is written as i."""
    alphabet = "".join(sorted(set(text)))
    index = {character: i for i, character in enumerate(alphabet)}
    return np.array([index[character] for character in text]), alphabet


def encode_words(words: list[str], word_to_idx: dict[str, int]) -> np.ndarray:
    """Return the words as integers, with 0 (<UNK>) for those that the vocabulary lacks."""
    return np.array([word_to_idx.get(word, 0) for word in words], dtype=int)


def cut_into_streams(codes: np.ndarray, count: int) -> np.ndarray:
    """Cut a sequence into `count` equal stretches, a row each, to be read side by side."""
    return codes[: len(codes) // count * count].reshape(count, -1)


def next_word_examples(codes: np.ndarray, context: int) -> tuple[np.ndarray, np.ndarray]:
    """Return every run of `context` words, (N, context), and the word that follows each, (N,)."""
    runs = np.lib.stride_tricks.sliding_window_view(codes, context + 1)
    return runs[:, :-1].copy(), runs[:, -1].copy()
