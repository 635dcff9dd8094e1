"""Stored references: for each exercise its inputs, its answers and the marks that known mistakes leave."""

import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

from . import wire
from .errors import UserError
from .job import Address, Sources, Task
from .mounting import read_sources

FORMAT = 1


@dataclass(frozen=True)
class Spec:
    """An exercise without its cases. The fields are those of its declaration."""

    id: str
    assignment: str
    notebook: str
    points: float
    target: str = ""
    calls: list[str] = field(default_factory=list)
    cache_from: str | None = None
    version_of: str | None = None
    barred: list[str] = field(default_factory=list)
    may_change: list[str] = field(default_factory=list)
    loose_axes: list[str] = field(default_factory=list)
    model: dict[str, Any] | None = None  # for a saved model: name, kinds, features, metric, thresholds

    @property
    def needs(self) -> list[str]:
        return [*self.calls, *filter(None, [self.cache_from])]


@dataclass(frozen=True)
class StoredCase:
    inputs: dict[str, Any]
    driver: Address
    expected: dict[str, Any] = field(default_factory=dict)
    note: str = ""
    seed: int = 0
    judge: Address | None = None
    tolerance: float = 1e-6
    random: bool = False
    max_bytes: int | None = None
    large: dict[str, Any] | None = None  # larger inputs, which must take no more Python lines

    @cached_property
    def call(self) -> bytes:
        """The part that a worker is given."""
        return wire.encode(
            {
                "driver": self.driver,
                "inputs": wire.encode(self.inputs),
                "seed": self.seed,
                "measure_memory": self.max_bytes is not None,
                "large": None if self.large is None else wire.encode(self.large),
            }
        )


@dataclass(frozen=True)
class KnownMistake:
    name: str
    hint: str
    symptoms: list[dict[str, list[Any]]]  # for each case, what was wrong with each output


@dataclass(frozen=True)
class Reference:
    cases: list[StoredCase]
    mistakes: list[KnownMistake]


def task_for(spec: Spec, cases: list[StoredCase], overlay: Sources | None = None) -> Task:
    calls, drivers = [case.call for case in cases], sorted({case.driver[0] for case in cases})
    return Task(spec.id, calls, spec.cache_from, spec.barred, spec.calls, overlay or {}, drivers)


def pack(entries: list[tuple[Spec, Reference | None]]) -> bytes:
    """One `.ref` file: a zip, so that one exercise can be read without the others."""
    members = {
        "index.json": json.dumps({"format": FORMAT, "specs": [asdict(s) for s, _ in entries]}).encode()
    }
    members |= {spec.id: wire.encode(asdict(reference)) for spec, reference in entries if reference}
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)  # dated 1980: reproducible
    return buffer.getvalue()


def member(name: str, file: bytes, entry: str) -> bytes:
    try:
        return zipfile.ZipFile(BytesIO(file)).read(entry)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
        raise UserError(f"{name} is damaged. Copy it again from the release.") from None


def repoint(file: bytes, points: Callable[[Spec], float]) -> bytes:
    """A `.ref` file with other points for its exercises."""
    suite = Suite({}, {"": file})
    specs = list(suite.specs.values())
    if all(points(spec) == spec.points for spec in specs):
        return file
    return pack([(replace(s, points=points(s)), None if s.model else suite.reference(s.id)) for s in specs])


class Suite:
    """The checks in a folder of references, with the harness that they name."""

    def __init__(self, harness: Sources, files: dict[str, bytes]) -> None:
        self.harness = harness
        self._homes: dict[str, tuple[str, bytes]] = {}
        self._references: dict[str, Reference] = {}
        specs = []
        for name, data in files.items():
            index = json.loads(member(name, data, "index.json"))
            if index["format"] != FORMAT:
                raise UserError(f"{name} has format {index['format']}; this checker reads format {FORMAT}.")
            specs += [Spec(**spec) for spec in index["specs"]]
            self._homes |= {spec["id"]: (name, data) for spec in index["specs"]}
        specs.sort(key=lambda spec: (spec.assignment, spec.notebook, spec.model is not None))
        self.specs = {spec.id: spec for spec in specs}
        self.targets = {spec.id: spec.target for spec in specs if spec.target}

    @classmethod
    def load(cls, harness: Path, references: Path) -> "Suite":
        paths = sorted(references.glob("*/[!.]*.ref"))  # macOS leaves "._knn.ref" on some disks
        files = {str(path): path.read_bytes() for path in paths}
        if not files:
            raise UserError(f"There are no checks in {references}. Copy that folder again from the release.")
        return cls(read_sources(harness), files)

    def spec(self, id: str) -> Spec:
        if id not in self.specs:
            similar = [other for other in self.specs if other.endswith(f".{id}")]
            similar = similar or get_close_matches(id, self.specs, 3)
            advice = f" Did you mean {' or '.join(similar)}?" if similar else ""
            raise UserError(f"There is no exercise {id!r}.{advice}")
        return self.specs[id]

    def narrow(self, id: str, text: str) -> None:
        """Keep only the cases of `id` whose note contains `text`."""
        whole = Reference([], []) if self.spec(id).model else self.reference(id)
        if not (kept := [k for k, case in enumerate(whole.cases) if text in case.note]):
            raise UserError(f"No case of {id} is marked {text!r}.")
        mistakes = [replace(m, symptoms=[m.symptoms[k] for k in kept]) for m in whole.mistakes]
        self._references[id] = Reference([whole.cases[k] for k in kept], mistakes)

    def reference(self, id: str) -> Reference:
        if id not in self._references:
            data = wire.decode(member(*self._homes[id], id))
            self._references[id] = Reference(
                [StoredCase(**case) for case in data["cases"]],
                [KnownMistake(**mistake) for mistake in data["mistakes"]],
            )
        return self._references[id]
