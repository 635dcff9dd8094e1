"""BLEU (Papineni et al., 2002): how much of a set of captions also stands in captions that people wrote."""

from collections import Counter

import numpy as np


def count_ngrams(words: list[str], n: int) -> Counter[tuple[str, ...]]:
    """Count the runs of n words in a caption. A caption of fewer than n words has none."""
    return Counter(zip(*(words[first:] for first in range(n)), strict=False))


def corpus_bleu(candidates: list[list[str]], references: list[list[list[str]]], max_n: int = 4) -> float:
    """Return BLEU-`max_n` of a whole set of captions, from 0 to 1.

    An n-gram of a candidate matches at most as many times as it occurs in that one of the image's references
    which has it most often. The precision p_n is the matches of all candidates, over the n-grams of all
    candidates. BLEU is the geometric mean of p_1 to p_max_n times the brevity penalty, or 0 if there is an n
    with no match at all.

    The brevity penalty is exp(1 - r / c) if c < r, and otherwise 1. c is the candidates' total length. r adds
    up, for each candidate, the length of the reference closest to it in length, or the shorter of two that
    are equally close.

    Args:
        candidates: a caption for each image, as a list of words. It may be short, or empty.
        references: one or more true captions for each image.
        max_n: the length of the longest n-grams.
    """
    ### BEGIN SOLUTION
    matches, counts = np.zeros(max_n), np.zeros(max_n)
    c = r = 0
    for candidate, truths in zip(candidates, references, strict=True):
        c += len(candidate)
        r += min((abs(len(truth) - len(candidate)), len(truth)) for truth in truths)[1]
        for n in range(1, max_n + 1):
            ngrams = count_ngrams(candidate, n)
            allowed = [count_ngrams(truth, n) for truth in truths]
            for ngram, count in ngrams.items():
                matches[n - 1] += min(count, max(limits[ngram] for limits in allowed))
                counts[n - 1] += count
    if not matches.all():
        return 0.0
    penalty = min(1.0, np.exp(1 - r / c))
    return float(penalty * np.exp(np.mean(np.log(matches / counts))))
    ### END SOLUTION
