"""All that scoring needs, as plain data that can be sent to another process or machine."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from autograder.checker.job import LIBRARY, Limits, Sources
from autograder.checker.models import model_file
from autograder.checker.mounting import digest, is_module, read_sources
from autograder.checker.suite import Suite
from autograder.course import Course
from autograder.references.materials import Materials, packaged
from autograder.release.checks import hidden_references
from autograder.release.ownership import library_files, plain_files

MAX_SOURCE_BYTES = 1_000_000
MAX_OWN_FILES = 200  # besides those of the release
MAX_LIBRARY_BYTES = 8_000_000
MAX_MODEL_BYTES = 80_000_000
MAX_ENTRIES = 20_000


@dataclass(frozen=True)
class Kit:
    assignment: str
    data: str
    points: dict[str, float]  # the exercises to score, in order
    limits: Limits
    given: Sources  # these files are always the course's
    starter: Sources  # the editable files, as released
    solved: Sources  # the reference library
    harness: Sources
    references: dict[str, bytes]  # with the hidden cases
    resources: dict[str, bytes]  # files that the library reads when it loads data; no solution is among them
    models: dict[str, str]  # exercise id -> file in a submission
    secrets: list[Path]  # what submitted code must not be able to read
    fingerprint: str
    changed_since_release: bool


@dataclass(frozen=True)
class Submission:
    library: Sources  # without the given files
    models: dict[str, bytes]  # by exercise id
    refused: dict[str, str] = field(default_factory=dict)  # path -> why it was not read

    @property
    def digest(self) -> str:
        refused = {path: reason.encode() for path, reason in self.refused.items()}
        parts = {"library": self.library, "models": self.models, "refused": refused}
        return digest({name: digest(files).encode() for name, files in parts.items()})


def prepare(course: Course, assignment: str) -> Kit:
    released = course.manifest(assignment)
    materials = Materials(course.private)
    references = hidden_references(course, materials, assignment)
    files = {
        p: f for p, f in library_files(course.private, assignment, released.solved).items() if is_module(p)
    }
    given = {path: file.data for path, file in files.items() if file.role == "given"}
    specs = [spec for spec in Suite({}, references).specs.values() if spec.assignment == assignment]
    resources = {
        f"{folder}/{path}": data
        for folder in (LIBRARY, "datasets")
        for path, data in plain_files(course.private / folder).items()
        if not path.endswith(".py") or path in given
    }
    limits = Limits(**course.settings.limits.model_dump())
    ours = Path(__file__).resolve().parents[1]
    engine = [read_sources(ours / stage) for stage in ("checker", "scoring")]
    parts = [materials.fingerprint, released.data, repr(limits), *map(digest, [references, given, *engine])]
    secrets = [
        course.private,
        course.root / "source",
        course.root / "gradebook.db",
        course.root / "submitted",
    ]
    return Kit(
        assignment=assignment,
        data=released.data,
        points={spec.id: spec.points for spec in specs},
        limits=limits,
        given=given,
        starter={path: file.data for path, file in files.items() if file.role == "editable"},
        solved=materials.library,
        harness=materials.harness,
        references=references,
        resources=resources,
        models={spec.id: model_file(spec) for spec in specs if spec.model},
        secrets=[*secrets, packaged() / LIBRARY],
        fingerprint=digest({"kit": "\n".join(parts).encode()}),
        changed_since_release=materials.fingerprint != released.fingerprint,
    )


def read_submission(kit: Kit, folder: Path) -> Submission:
    """Links are never followed: one could point at the solutions."""
    refused: dict[str, str] = {}

    def read(name: str, limit: int) -> bytes | None:
        path = folder / name
        if any((folder / part).is_symlink() for part in (Path(name), *Path(name).parents[:-1])):
            refused[name] = "it is a link"
        elif path.is_file() and path.stat().st_size > limit:
            refused[name] = f"it is larger than {limit / 1e6:g} MB"
        elif path.is_file():
            return path.read_bytes()
        return None

    library = {
        path: data
        for path in kit.starter
        if (data := read(f"{LIBRARY}/{path}", MAX_SOURCE_BYTES)) is not None
    }
    room = MAX_LIBRARY_BYTES
    for count, path in enumerate(
        p for p in modules(folder / LIBRARY) if p not in kit.starter and p not in kit.given
    ):
        if count == MAX_OWN_FILES or room < 0:
            refused[f"{LIBRARY}/{path}"] = "there are too many added files; later ones were left out too"
            break
        if (data := read(f"{LIBRARY}/{path}", MAX_SOURCE_BYTES)) is not None:
            library[path] = data
            room -= len(data)
    models = {
        id: data for id, name in kit.models.items() if (data := read(name, MAX_MODEL_BYTES)) is not None
    }
    return Submission(library, models, refused)


def modules(library: Path) -> list[str]:
    """Importable files, the shallowest first, so that an environment packed along comes last."""
    found: list[str] = []
    if not library.is_symlink():
        for parent, folders, names in os.walk(library):
            folders[:] = sorted(name for name in folders if name.isidentifier() and len(found) < MAX_ENTRIES)
            prefix = Path(parent).relative_to(library)
            found += [(prefix / name).as_posix() for name in names]
    return sorted(filter(is_module, found), key=lambda path: (path.count("/"), path))
