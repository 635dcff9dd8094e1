"""Moves files into a student's folder: their earlier solutions, or a correction. No work is lost."""

import json
import tempfile
import time
from functools import cached_property
from pathlib import Path

from . import manifest
from .cells import Cell, identity, marks, read_notebook, text
from .errors import UserError
from .job import LIBRARY
from .manifest import Manifest, checksum
from .mounting import read_sources


class Folder:
    """A student's folder. Writing over a file that they changed keeps a copy of it."""

    def __init__(self, root: Path) -> None:
        self.root, self.manifest = root, Manifest.load(root)
        self.report: list[str] = []

    @cached_property
    def backups(self) -> Path:
        (self.root / "backups").mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M-"), dir=self.root / "backups"))

    def read(self, path: str) -> bytes | None:
        return (self.root / path).read_bytes() if (self.root / path).is_file() else None

    def worked_on(self, path: str) -> bool:
        data, entry = self.read(path), self.manifest.files.get(path)
        return data is not None and (entry is None or checksum(data) != entry.sha256)

    def write(self, path: str, data: bytes, verb: str) -> None:
        if (old := self.read(path)) == data:
            return
        kept = ""
        if old is not None and self.worked_on(path):
            replace_file(self.backups / path, old)
            kept = f" The version that was here is in backups/{self.backups.name}/."
        replace_file(self.root / path, data)
        self.report.append(f"{verb} {path}.{kept}")


def replace_file(path: Path, data: bytes) -> None:
    """All of `data` or nothing, also on a full disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def carry_over(earlier: Path, here: Path) -> list[str]:
    old, new = Folder(earlier), Folder(here)
    if old.manifest.assignment >= new.manifest.assignment:
        raise UserError(
            f"{earlier} is {old.manifest.assignment}, which does not come before {new.manifest.assignment}. "
            "Run this in the new folder, and name the old one."
        )
    for name, data in read_sources(earlier / LIBRARY).items():
        path = f"{LIBRARY}/{name}"
        entry = new.manifest.files.get(path)
        if entry is None and path not in old.manifest.files:
            new.write(path, data, "Brought in your own file")
        elif entry and entry.role == "editable" and old.worked_on(path):
            if entry.owner == new.manifest.assignment:
                new.report.append(f"Left out your {path}: this assignment has a file of that name.")
            else:
                new.write(path, data, "Brought in")
    return new.report or [f"Nothing to bring in: {earlier} has no work that this folder needs and lacks."]


def take_correction(release: Path, here: Path) -> list[str]:
    new, own = Folder(release), Folder(here)
    if new.manifest.assignment != own.manifest.assignment:
        raise UserError(
            f"{release} is {new.manifest.assignment}, but this folder is {own.manifest.assignment}."
        )
    changes = {}
    for path, entry in new.manifest.files.items():
        if (data := new.read(path)) is None or checksum(data) != entry.sha256:
            raise UserError(f"{release / path} is not as it was released. Unpack the release again.")
        before = own.manifest.files.get(path)
        if entry.role == "given" or not own.worked_on(path):
            changes[path] = data, "Updated"
        elif before is not None and before.sha256 == entry.sha256:
            continue
        elif path.endswith(".ipynb"):
            changes[path] = merged(here / path, release / path), "Updated, with your answers kept,"
        else:
            changes[f"corrections/{path}"] = data, f"Kept your {path}. Compare it with the new starter,"
    for path, (data, verb) in changes.items():
        own.write(path, data, verb)
    for path, entry in own.manifest.files.items():
        if path not in new.manifest.files and entry.role == "given" and not own.worked_on(path):
            (here / path).unlink(missing_ok=True)
    replace_file(here / manifest.NAME, new.manifest.encode())
    reopen = ["Close your notebooks without saving, and open them again with a new kernel."]
    return own.report + reopen if own.report else ["This folder is up to date."]


def merged(own_path: Path, new_path: Path) -> bytes:
    """The new notebook with the student's answers, outputs and added cells."""
    notebook = read_notebook(new_path)
    known = {identity(cell) for cell in notebook["cells"]}
    # Some editors, such as Colab, save cells without their ids.
    by_text = {text(cell): identity(cell) for cell in notebook["cells"] if not marks(cell).get("solution")}
    own: dict[str | None, Cell] = {}
    added: dict[str | None, list[Cell]] = {}  # by the released cell that they follow
    previous = None
    for cell in read_notebook(own_path)["cells"]:
        key = identity(cell) or by_text.get(text(cell))
        if key in known and key not in own:
            own[previous := key] = cell
        else:
            added.setdefault(previous, []).append(cell | {"metadata": {}})
    cells = added.get(None, [])
    for cell in notebook["cells"]:
        mine = own.get(identity(cell))
        keep = mine is not None and (marks(cell).get("solution") or text(mine) == text(cell))
        cells += [
            mine | {"metadata": cell["metadata"]} if mine and keep else cell,
            *added.get(identity(cell), []),
        ]
    # A correction may have renumbered the cells, and a notebook needs their ids to be distinct.
    ids = [cell.get("id") for cell in cells]
    cells = [c | {"id": f"kept-{k}"} if not ids[k] or ids[k] in ids[:k] else c for k, c in enumerate(cells)]
    return json.dumps(notebook | {"cells": cells}, indent=1).encode()
