"""Recognises a known mistake by what it does to the outputs.

A wrong array is stored as its shape and a few sums: enough to know it again, and far smaller than itself.
"""

import re
from typing import Any

import numpy as np

from .suite import KnownMistake
from .verdicts import Verdict

Symptoms = list[dict[str, list[Any]]]  # for each case: output -> [kind, sums or None]
# Endless causes lead to these, so they say nothing about which mistake was made.
UNSPECIFIC = {"NotImplementedError", "OutOfTime", "Stalled", "Exited", "Crashed", "SystemExit", "TooMuch"}


def symptoms(verdicts: list[Verdict]) -> Symptoms:
    return [case_symptoms(verdict) for verdict in verdicts]


def case_symptoms(verdict: Verdict) -> dict[str, list[Any]]:
    if raised := verdict.reply.raised:
        text = "" if raised.type in UNSPECIFIC else re.sub(r"\s+", "", raised.text)
        return {"": [f"{raised.type}:{text}", None]}
    found: dict[str, list[Any]] = {}
    for fault in verdict.faults:
        got = verdict.outputs.get(fault.output)
        kind = fault.kind + (f"+{found[fault.output][0]}" if fault.output in found else "")
        if got is None or verdict.case.random:
            found[fault.output] = [kind, None]
        else:
            found[fault.output] = [f"{kind}{got.shape}", sums(got)]
    return found


def sums(array: np.ndarray) -> list[float]:
    """The count of non-finite entries, the norm of the others, and two fixed projections of them."""
    flat = np.frombuffer(array.tobytes(), np.uint32) if array.dtype.kind == "U" else array.ravel()
    with np.errstate(all="ignore"):
        flat = flat.astype(np.float64)
    finite = np.isfinite(flat)
    flat = np.clip(np.where(finite, flat, 0.0), -1e100, 1e100)
    steps = np.arange(1, flat.size + 1)
    projections = [flat @ np.sin(steps * steps * 0.7), flat @ np.cos(steps * 2.1)]
    return [float(x) for x in (flat.size - finite.sum(), np.linalg.norm(flat), *projections)]


def same(known: list[Any], seen: list[Any] | None) -> bool:
    if seen is None or known[0] != seen[0] or (known[1] is None) != (seen[1] is None):
        return False
    if known[1] is None:
        return True
    slack = 1e-6 * known[1][1] + 1e-9
    return known[1][0] == seen[1][0] and all(
        abs(a - b) <= slack for a, b in zip(known[1], seen[1], strict=True)
    )


def recognise(seen: Symptoms, mistakes: list[KnownMistake]) -> KnownMistake | None:
    """The mistake that accounts for the most of what is wrong, if exactly one does."""
    total = sum(map(len, seen))
    matches = []
    for mistake in mistakes:
        pairs = [
            (symptom, found.get(name))
            for known, found in zip(mistake.symptoms, seen, strict=True)
            for name, symptom in known.items()
        ]
        # Particular wrong numbers identify a mistake even beside a second one. Zeros, NaNs and exceptions
        # have too many causes for that, and count only if nothing else is wrong.
        particular = any(symptom[1] and symptom[1][1] > 1e-6 and not symptom[1][0] for symptom, _ in pairs)
        if pairs and all(same(*pair) for pair in pairs) and (particular or len(pairs) == total):
            matches.append((len(pairs), mistake))
    best = [mistake for size, mistake in matches if size == max(size for size, _ in matches)]
    if len(best) > 1:  # two separate mistakes may explain as much as each other, but not the same thing
        places = [{(k, name) for k, case in enumerate(m.symptoms) for name in case} for m in best]
        return best[0] if not any(places[0] & other for other in places[1:]) else None
    return best[0] if best else None
