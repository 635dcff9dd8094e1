"""Numbering the words of a text."""

from collections import Counter

UNKNOWN = "<UNK>"


def build_vocabulary(words: list[str], max_size: int) -> dict[str, int]:
    """Give the commonest words the smallest indices.

    <UNK>, which stands for every word that is left out, has index 0. The commonest word has index 1, the next
    has 2, and so on. Words that are equally common go in the order that `sorted` puts them in.

    Args:
        words: a text, word by word. <UNK> is not among them.
        max_size: the most entries that the vocabulary may have, <UNK> included. At least 1.

    Returns:
        A dict from word to index.
    """
    ### BEGIN SOLUTION
    counts = Counter(words)
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    return {word: index for index, word in enumerate([UNKNOWN, *ranked][:max_size])}
    ### END SOLUTION
