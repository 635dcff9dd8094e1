"""The code that a student wrote, and copydetect's fingerprints of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np
from copydetect.utils import filter_code, get_copied_slices, hashed_kgrams

from autograder.checker.job import Sources

RUN = 25  # the shortest match, in characters once names, spaces and comments are gone: copydetect's default
MAX_LINES, MAX_LINE_LENGTH = 3000, 300  # of one submission


@dataclass(frozen=True)
class Line:
    path: str
    number: int
    text: str


class Starter:
    """What everyone was given, and so is nobody's own."""

    def __init__(self, released: Sources) -> None:
        lines = list(_lines(released))
        self.lines = {line.text.strip() for line in lines}
        # These catch given code that an editor has laid out anew.
        self.hashes = np.unique(_hashes(lines))

    def own_lines(self, library: Sources) -> list[Line]:
        # `else:` is in the starter too, but among a student's lines it is theirs.
        own: list[Line] = []
        for line in _lines(library):
            text = line.text.strip()
            follows = own and (own[-1].path, own[-1].number) == (line.path, line.number - 1)
            if text and (text not in self.lines or (follows and text in ("else:", ")", "]", "}"))):
                own.append(line)
            if len(own) == MAX_LINES:
                break
        return own

    def fingerprints(self, lines: list[Line]) -> np.ndarray:
        """Return each once, in the order of the code."""
        hashes = _hashes(lines)
        hashes = hashes[np.sort(np.unique(hashes, return_index=True)[1])]
        return hashes[~np.isin(hashes, self.hashes, assume_unique=True)]


def covered(lines: list[Line], shared: np.ndarray) -> list[bool]:
    """Return, for each line, whether most of it lies in runs that have one of these fingerprints."""
    ends = list(accumulate(len(_tokens(line.text)) for line in lines))
    inside = np.zeros(max(ends, default=0), bool)
    for start, stop in get_copied_slices(np.flatnonzero(np.isin(_hashes(lines), shared)), RUN).T:
        inside[start:stop] = True
    return [bool(2 * inside[a:b].sum() > b - a) for a, b in zip([0, *ends], ends, strict=False)]


def is_code(line: Line) -> bool:
    return bool(_tokens(line.text))


def _lines(library: Sources) -> Iterator[Line]:
    for path, source in sorted(library.items()):
        for number, text in enumerate(source.splitlines(), 1):
            yield Line(path, number, text[:MAX_LINE_LENGTH].decode("utf-8-sig", "replace").rstrip())


def _hashes(lines: list[Line]) -> np.ndarray:
    return hashed_kgrams("".join(_tokens(line.text) for line in lines), RUN).astype(np.int64)


@lru_cache(maxsize=200_000)
def _tokens(text: str) -> str:
    """A line at a time, so that a quote left open by subtracting the starter hides nothing after it."""
    return str(filter_code(text.strip(), "", language="python")[0])
