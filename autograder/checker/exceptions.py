"""Puts an exception, a crash or an exceeded limit into a student's words."""

import builtins
from dataclasses import dataclass

from .findings import Finding
from .job import LIBRARY, Limits, Sources
from .replies import Place, Raised


@dataclass(frozen=True)
class Listing:
    """The files that were checked, for quoting a line."""

    sources: Sources
    given: frozenset[str] = frozenset()
    package: str = LIBRARY

    def own_place(self, raised: Raised) -> Place | None:
        """The innermost line that is the student's."""
        known = [place for place in raised.places if place.file in self.sources]
        return next(reversed([place for place in known if place.file not in self.given] or known), None)

    def quote(self, place: Place | None) -> str:
        lines = self.sources[place.file].splitlines() if place else []
        if place is None or not 1 <= place.line <= len(lines):
            return ""
        line = lines[place.line - 1].decode(errors="replace").strip()[:160]
        return f" at {self.package}/{place.file}, line {place.line}: `{line}`"


def explain(raised: Raised, listing: Listing, limits: Limits, names: set[str]) -> Finding:
    """`names` are the words that may be repeated from the exception: outputs and exercises of this suite."""
    place = listing.own_place(raised)
    where = listing.quote(place)
    problems = {
        "OutOfTime": f"it was still running after {limits.cpu_seconds:g} s of CPU time{where}",
        "Stalled": f"it was still waiting after {limits.wall_seconds:g} s",
        "Exited": "it ended the Python process",
        "SystemExit": f"it ended the Python process{where}",
        "Crashed": "it crashed the Python process",
        "TooMuch": f"it returned more than {limits.output_mb} MB",
        "MemoryError": f"it asked for more than {limits.memory_mb} MB of memory{where}",
        "EOFError": f"it waited for keyboard input{where}",
    }
    if raised.type in problems:
        return Finding("", raised.type, problems[raised.type])
    if raised.type == "NotImplementedError":
        function = place.function if place and place.function in names else "a function that it needs"
        file = f" ({listing.package}/{place.file}, line {place.line})" if where and place else ""
        return Finding("", raised.type, f"{function} is not written yet{file}")
    if raised.type == "WrongReturn":
        parts = raised.text.split(", ")
        if set(parts) <= names | {"cache", "config", "out", "grads"}:
            return Finding("", raised.type, f"it must return {len(parts)} values: {raised.text}")
        return Finding("", raised.type, "it does not return the values that its docstring lists", raised.text)
    if raised.type == "Unavailable":
        return Finding("", raised.type, f"it calls code that this exercise may not use{where}", raised.text)
    if isinstance(getattr(builtins, raised.type, None), type):
        return Finding("", "raised", f"it raised {raised.type}{where}", raised.text)
    return Finding("", "raised", f"it raised an exception{where}", f"{raised.type}: {raised.text}")
