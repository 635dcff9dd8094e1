"""What runs on a cluster's workers. They are sent all that they need, and share no files with the course."""

import pickle
from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from threading import Lock, get_ident
from typing import NamedTuple

import numpy as np

from autograder.checker.mounting import digest, read_sources
from autograder.checker.result import Result
from autograder.references.materials import packaged
from autograder.sandbox import probe
from autograder.scoring import Scorer


class Terms(NamedTuple):
    run: str
    version: str
    sandbox: bool
    secrets: list[str]  # the course's, in case the worker can see its files after all


_lock = Lock()
_objections: dict[str, str] = {}
_scorers: dict[str, dict[int, Scorer]] = defaultdict(dict)  # by run, then by thread


@cache
def version() -> str:
    """Return what must be the same on two machines for them to give the same scores."""
    ours = Path(__file__).resolve().parents[1]
    stages = {
        stage: digest(read_sources(ours / stage)).encode() for stage in ("checker", "sandbox", "scoring")
    }
    return f"checker {digest(stages)[:12]} with NumPy {np.__version__}"


def objection(terms: Terms) -> str:
    """Return why this worker must not grade, or "" if it may."""
    with _lock:
        if terms.run not in _objections:
            _objections[terms.run] = _examine(terms)
        return _objections[terms.run]


def _examine(terms: Terms) -> str:
    if version() != terms.version:
        return f"it has {version()}, not {terms.version}"
    if terms.sandbox and (escapes := probe([*map(Path, terms.secrets), packaged() / "cs231n_lib"])):
        return f"it cannot confine submitted code ({' '.join(escapes)})"
    return ""


def score(terms: Terms, kit: bytes, submission: bytes) -> Result | tuple[str, str]:
    """Return the result, or this worker's address and objection. Nothing is unpacked by another version."""
    from distributed import get_worker

    if reason := objection(terms):
        return get_worker().address, reason
    scorers = _scorers[terms.run]
    if get_ident() not in scorers:
        scorers[get_ident()] = Scorer(pickle.loads(kit), sandbox=terms.sandbox).__enter__()
    return scorers[get_ident()].score(pickle.loads(submission))


def finish(run: str) -> None:
    _objections.pop(run, None)
    with ExitStack() as stack:
        for scorer in _scorers.pop(run, {}).values():
            stack.push(scorer)
