"""The heart of beam search. `decoding.beam_search` calls it once for each word."""

import numpy as np


def beam_step(
    totals: np.ndarray, scores: np.ndarray, finished: np.ndarray, width: int, null: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Extend each image's K partial captions by one word, and keep the `width` most probable results.

    A caption's total is the sum of the natural logarithms of its words' probabilities. An unfinished caption
    can be extended by any of the V words, whose probabilities are the softmax of its scores. A finished
    caption has just one extension, `null`, which leaves its total as it is; its scores mean nothing. Several
    of the results may extend the same caption.

    Args:
        totals: of the K captions of each of N images, (N, K). K need not equal `width`.
        scores: for each caption's next word, before the softmax, (N, K, V). They may be in the thousands.
        finished: booleans, True for the captions that have ended, (N, K).
        width: how many captions to keep for each image. There are always at least that many extensions.
        null: the index of <NULL>.

    Returns:
        parents: which of the K captions each result extends, integers, (N, width).
        words: the word that each adds, integers, (N, width).
        new_totals: their totals, (N, width). All three list each image's best result first, then the next
            best.
    """
    ### BEGIN SOLUTION
    N, _, V = scores.shape
    log_probs = scores - scores.max(axis=2, keepdims=True)
    log_probs -= np.log(np.exp(log_probs).sum(axis=2, keepdims=True))
    log_probs[finished] = np.where(np.arange(V) == null, 0, -np.inf)
    candidates = (totals[:, :, None] + log_probs).reshape(N, -1)

    # Sorting all K * V candidates would be right too, but far slower than taking the best a few times.
    images = np.arange(N)
    chosen, new_totals = [], []
    for _ in range(width):
        best = candidates.argmax(axis=1)
        chosen.append(best)
        new_totals.append(candidates[images, best])
        candidates[images, best] = -np.inf
    parents, words = np.divmod(np.column_stack(chosen), V)
    return parents, words, np.column_stack(new_totals)
    ### END SOLUTION
