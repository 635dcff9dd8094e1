"""Finds the most similar submissions without comparing every pair.

Honest answers to a short exercise look alike, so a shared fingerprint counts for more the fewer have it. Each
submission's rarest fingerprints nominate a few others, and only those are compared with it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

RAREST = 200  # fingerprints of a submission that nominate
VOTES = 16  # holders that each of them nominates
COMPARED = 4  # nominees compared in full


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    weight: float  # of the fingerprints that they share
    twins: list[str]  # other students whose code is the same as that of either


def closest_pairs(prints: Mapping[str, np.ndarray], groups: Mapping[str, str], count: int) -> list[Pair]:
    """`prints` has each student's distinct fingerprints. Students with one value in `groups` are no pair."""
    # Identical submissions are one work, or a group's copies would make its own code seem common.
    authors: dict[bytes, list[str]] = {}
    for student, hashes in sorted(prints.items()):
        if len(hashes):
            authors.setdefault(hashes.tobytes(), []).append(student)
    works = list(authors.values())
    if not works:
        return []
    index = _Index([prints[students[0]] for students in works])

    def strangers(a: int, b: int) -> tuple[str, str] | None:
        ordered = [(works[a][0], y) for y in works[b]] + [(x, works[b][0]) for x in works[a]]
        return next(
            ((x, y) for x, y in ordered if x != y and groups.get(x, (x,)) != groups.get(y, (y,))), None
        )

    weights = {}
    for a in range(len(works)):
        nominees = (b for b in index.nominees(a) if strangers(a, b))
        for b in [a] * bool(strangers(a, a)) + [b for b, _ in zip(nominees, range(COMPARED), strict=False)]:
            weights[min(a, b), max(a, b)] = index.shared_weight(a, b)

    # A pair whose two sides are both shown already is skipped, so that one ring cannot fill the list.
    pairs: list[Pair] = []
    shown: set[int] = set()
    for (a, b), weight in sorted(weights.items(), key=lambda item: (-item[1], item[0])):
        students = strangers(a, b)
        if students and len(pairs) < count and (a == b or not {a, b} <= shown):
            shown |= {a, b}
            pairs.append(Pair(students, weight, sorted({*works[a], *works[b]} - set(students))))
    return pairs


class _Index:
    """For each fingerprint, the works that have it."""

    def __init__(self, works: list[np.ndarray]) -> None:
        sizes = list(map(len, works))
        hashes = np.concatenate(works)
        order = np.argsort(hashes, kind="stable").astype(np.int32)
        hashes = hashes[order]
        first = np.r_[True, hashes[1:] != hashes[:-1]]
        self.starts = np.flatnonzero(first)
        self.counts = np.diff(self.starts, append=len(order))
        self.weights = np.log((len(works) + 1) / self.counts)
        self.holders = np.repeat(np.arange(len(works), dtype=np.int32), sizes)[order]
        ids = np.empty_like(order)
        ids[order] = np.cumsum(first, dtype=np.int32) - 1
        self.ids = np.split(ids, np.cumsum(sizes)[:-1])

    def nominees(self, work: int) -> list[int]:
        """Return other works, the likeliest match first."""
        ids = self.ids[work][self.counts[self.ids[work]] > 1]
        ids = ids[np.argsort(self.counts[ids], kind="stable")[:RAREST]]
        places = np.arange(VOTES)
        held = places < self.counts[ids, None]
        others, votes = np.unique(self.holders[(self.starts[ids, None] + places)[held]], return_inverse=True)
        totals = np.bincount(votes, np.broadcast_to(self.weights[ids, None], held.shape)[held])
        return [other for other in others[np.argsort(-totals, kind="stable")].tolist() if other != work]

    def shared_weight(self, a: int, b: int) -> float:
        shared = np.intersect1d(self.ids[a], self.ids[b], assume_unique=True)
        return round(float(self.weights[shared].sum()), 6)
