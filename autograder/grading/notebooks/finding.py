"""Finds a submission's versions of each released notebook, whatever they are called."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder.grading.files import Listing
from autograder.grading.notebooks.matching import Template, Work
from autograder.grading.notebooks.reading import MAX_BYTES, Cell, read_cells

MAX_FILES = 60
MAX_TOTAL_BYTES = 3 * MAX_BYTES
MIN_LIKENESS = 0.25


@dataclass(frozen=True)
class Version:
    file: str  # as shown to people
    work: Work
    whole: bool  # every cell of the file could be read
    checkpoint: bool


@dataclass(frozen=True)
class Found:
    versions: dict[str, list[Version]]  # by released notebook
    strays: list[str]  # notebooks that could not be read, or are like none of the released ones


def find_versions(folder: Path, listing: Listing, templates: dict[str, Template]) -> Found:
    names = [name for name in listing if ".ipynb" in _base(name).lower() and not _base(name).startswith("._")]
    names.sort(key=lambda name: (name.removesuffix(".ipynb") not in templates, _is_checkpoint(name)))
    versions: dict[str, list[Version]] = defaultdict(list)
    strays, room = [], MAX_TOTAL_BYTES
    for count, name in enumerate(names):
        cells: list[Cell] = []
        whole, size = False, listing[name][0]
        if count < MAX_FILES and size <= min(MAX_BYTES, room):
            room -= size
            cells, whole = read_cells((folder / name).read_bytes())
        shown = "".join(char if char.isprintable() else "?" for char in name)
        if notebook := _identify(name, cells, templates):
            versions[notebook].append(
                Version(shown, templates[notebook].match(cells), whole, _is_checkpoint(name))
            )
        elif not _is_checkpoint(name):
            strays.append(shown)
    return Found(dict(versions), strays)


def _identify(name: str, cells: list[Cell], templates: dict[str, Template]) -> str | None:
    """Go by the cells, and by the name only where too few of them are left."""
    named = max((key for key in templates if key.lower() in _base(name).lower()), key=len, default=None)
    if named and templates[named].likeness(cells) > 0.5:
        return named
    likeness, likest = max((template.likeness(cells), key) for key, template in templates.items())
    return likest if likeness >= MIN_LIKENESS else named


def _base(name: str) -> str:
    return PurePosixPath(name).name


def _is_checkpoint(name: str) -> bool:
    return ".ipynb_checkpoints/" in name
