"""Which library files an assignment's release holds, and in what form."""

import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from autograder.checker.errors import UserError
from autograder.checker.job import LIBRARY
from autograder.references.regions import find_regions, strip


@dataclass(frozen=True)
class File:
    data: bytes
    role: Literal["given", "editable"]
    owner: str


def plain_files(folder: Path) -> dict[str, bytes]:
    """Everything under `folder` but bytecode, checkpoints and other hidden files."""
    paths = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def file_lists(root: Path) -> dict[str, dict[str, Any]]:
    """Each assignment's `files.toml`, in order."""
    lists = {}
    for path in sorted(root.glob("exercises/*/files.toml")):
        try:
            lists[path.parent.name] = table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise UserError(f"{path} is not valid TOML: {error}.") from None
        if not isinstance(table.get("files"), list) or "title" not in table:
            raise UserError(f"{path} needs a title and a list of files.")
    return lists


def owners(path: str, lists: dict[str, dict[str, Any]]) -> list[str]:
    """A pattern must match the kind of file too, so that "layers/*" cannot pick up "affine.py.bak"."""
    return [
        assignment
        for assignment, table in lists.items()
        if any(fnmatchcase(path, p) and (path.endswith(".py") or not p.endswith("*")) for p in table["files"])
    ]


def library_files(root: Path, assignment: str, solved: list[str]) -> dict[str, File]:
    """The library of `assignment` and those before it, with stubs except in the assignments in `solved`."""
    lists = file_lists(root)
    if assignment not in lists:
        raise UserError(f"{root / 'exercises' / assignment / 'files.toml'} is missing.")
    files = {}
    for path, data in plain_files(root / LIBRARY).items():
        found = owners(path, lists)
        regions = find_regions(data, f"{LIBRARY}/{path}") if path.endswith(".py") else []
        if len(found) > 1 or (regions and not found):
            raise UserError(f"{LIBRARY}/{path} must be listed in exactly one exercises/*/files.toml.")
        if found and (owner := found[0]) <= assignment:
            keep = frozenset(region.function for region in regions if owner in solved)
            editable = (regions and not keep) or path in lists[owner].get("editable", [])
            released = strip(data, path, keep) if regions else data
            files[path] = File(released, "editable" if editable else "given", owner)
    return files
