"""Puts an upload's files where the release has them, and says what that took."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.checker.job import LIBRARY
from autograder.checker.manifest import checksum
from autograder.checker.mounting import is_module
from autograder.intake.archives import ARCHIVE, CHECKPOINTS
from autograder.intake.layout import Layout, plain_name
from autograder.intake.unpacking import File

OTHER_NOTEBOOKS = "other_notebooks"
MAX_PATH = 120  # of a module that a student added
Folder = tuple[str, ...]


class Ambiguous(Exception):
    """There are two versions of the work, and only a person can choose."""


@dataclass
class Work:
    files: dict[str, bytes] = field(default_factory=dict)  # by path in submitted/STUDENT/ASSIGNMENT/
    repairs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def arrange(files: list[File], layout: Layout) -> Work:
    """The result has no files if the upload has nothing of this assignment."""
    work = Work()
    files = _without_other_assignments(files, layout, work)
    current = [file for file in files if CHECKPOINTS not in file.parts]
    placed = _library([file for file in current if file.kind == "py"], layout)
    placed |= _models([file for file in current if file.kind == "npz"], layout)
    notebooks, others = _notebooks([file for file in files if file.kind == "ipynb"], layout, work)
    placed |= notebooks
    if not placed and not any(CHECKPOINTS in path for path in others):
        return Work()

    work.files = {path: file.data for path, file in (placed | others).items()}
    work.repairs += _moves(placed)
    work.repairs += [
        f"Kept {file.path} as {path}." for path, file in others.items() if OTHER_NOTEBOOKS in path
    ]
    modules = [f"{LIBRARY}/{path}" for path in layout.editable]
    if missing := [path for path in (*layout.notebooks, *modules) if path not in placed]:
        work.problems.append(f"Not handed in: {_some(missing, 8)}.")
    return work


def _some(names: list[str], shown: int) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if names[shown:] else "")


def _without_other_assignments(files: list[File], layout: Layout, work: Work) -> list[File]:
    """Drop the folders of other assignments, whose libraries are older copies of this one's."""
    ours = [file for file in files if file.kind == "ipynb" and layout.notebook_for(file.parts[-1], file.data)]
    foreign = {file.parts[:-1] for file in files if file.kind == "ipynb"} & set(_library_parents(files))
    for file in files:
        for depth, part in enumerate(file.parts[:-1], 1):
            if (match := re.match(r"assignment\d+", part.lower())) and match[0] != layout.assignment:
                foreign.add(file.parts[:depth])
    foreign = {folder for folder in foreign if ours and not any(_within(file, folder) for file in ours)}
    kept = [file for file in files if not any(file.parts[:n] in foreign for n in range(len(file.parts)))]
    if not _library_parents(kept):  # the only library is this assignment's, whatever lies beside it
        return files
    work.repairs += [f"Left out {'/'.join(folder)}/, another assignment." for folder in sorted(foreign)]
    return kept


def _within(file: File, folder: Folder) -> bool:
    return file.parts[: len(folder)] == folder and len(file.parts) > len(folder)


def _library_parents(files: list[File]) -> list[Folder]:
    return [file.parts[: file.parts.index(LIBRARY)] for file in files if LIBRARY in file.parts]


def _library_root(file: File, layout: Layout) -> Folder | None:
    """The library folder that holds this file, known by its name or by an editable file in its place."""
    for depth in range(len(file.parts) - 1, 0, -1):
        if plain_name(file.parts[depth - 1]) == LIBRARY:
            return file.parts[:depth]
    path = "/".join(file.parts[-2:])
    if "/" in path and path in layout.editable and layout.module_for(path, file.data) == path:
        return file.parts[:-2]
    return None


def _library(files: list[File], layout: Layout) -> dict[str, File]:
    roots = {root for file in files if (root := _library_root(file, layout)) is not None}
    libraries: dict[Folder, dict[str, File]] = defaultdict(dict)
    versions: dict[str, list[File]] = defaultdict(list)
    strays: list[tuple[Folder | None, File]] = []
    for file in files:
        root = next(
            (file.parts[:n] for n in reversed(range(len(file.parts))) if file.parts[:n] in roots), None
        )
        path = "/".join(file.parts[len(root or ()) :])
        if root is not None and path in layout.editable:
            versions[path].append(file)
        elif root is None or f"{LIBRARY}/{path}" not in layout.manifest.files:
            strays.append((root, file))
        if root is not None and is_module(path) and len(path.encode()) <= MAX_PATH:
            libraries[root][path] = file

    for root, file in strays:
        if target := layout.module_for(file.parts[-1], file.data):
            # Beside a file that was worked on, a copy is a backup: Python imports the other.
            proper = libraries[root].get(target) if root is not None else None
            if proper is None or layout.is_untouched(f"{LIBRARY}/{target}", proper.data):
                versions[target].append(file)

    chosen = {path: _one_version(f"{LIBRARY}/{path}", found, layout) for path, found in versions.items()}
    main = _main_library(list(libraries.values()), chosen, layout)
    # A package of the same name would hide an editable file, as it did for the student, so it is kept too.
    return {f"{LIBRARY}/{path}": file for path, file in (main | chosen).items()}


def _one_version(path: str, found: list[File], layout: Layout) -> File:
    """Identical copies are one version, and the untouched starter is none."""
    worked = [file for file in found if not layout.is_untouched(path, file.data)] or found
    if other := next((file for file in worked if checksum(file.data) != checksum(worked[0].data)), None):
        raise Ambiguous(f"There are two versions of {path}: {worked[0].path} and {other.path}.")
    return min(worked, key=lambda file: len(file.parts))


def _main_library(
    libraries: list[dict[str, File]], chosen: dict[str, File], layout: Layout
) -> dict[str, File]:
    """The copy that holds all the work. Mixing two would make a library that the student never ran."""

    def worked(library: dict[str, File]) -> set[str]:
        paths = chosen.keys() & library.keys()
        return {path for path in paths if not layout.is_untouched(f"{LIBRARY}/{path}", library[path].data)}

    main = max(libraries, key=lambda library: (len(worked(library)), len(library)), default={})
    for library in libraries:
        if apart := sorted((worked(library) - worked(main)) & main.keys()):
            first, second = main[min(worked(main) - worked(library))], library[apart[0]]
            raise Ambiguous(f"Two copies of the library hold different work: {first.path} and {second.path}.")
    return main


def _models(files: list[File], layout: Layout) -> dict[str, File]:
    placed = {}
    for path in layout.models:
        found = [file for file in files if layout.model_for(file.parts[-1]) == path]
        # `check` reads models/NAME.npz, so a copy elsewhere is not what the student saw scored.
        if found := [file for file in found if "/".join(file.parts[-2:]) == path] or found:
            placed[path] = _one_version(path, found, layout)
    return placed


def _notebooks(files: list[File], layout: Layout, work: Work) -> tuple[dict[str, File], dict[str, File]]:
    """Return the notebooks under the release's names, and the rest: grading reads every version."""
    versions: dict[str | None, list[File]] = defaultdict(list)
    for file in files:
        versions[layout.notebook_for(file.parts[-1].replace("-checkpoint", ""), file.data)].append(file)

    placed, others = {}, {}
    spare = [file for file in versions.pop(None, []) if CHECKPOINTS not in file.parts]
    for name in layout.notebooks:
        found = sorted(versions[name], key=lambda file: (file.parts[-1] != name, len(file.parts)))
        backups = [file for file in found if CHECKPOINTS in file.parts]
        saved = [file for file in found if CHECKPOINTS not in file.parts]
        worked = [file for file in saved if not layout.is_untouched(name, file.data)] or saved
        if backups:
            others[f"{CHECKPOINTS}/{name.removesuffix('.ipynb')}-checkpoint.ipynb"] = backups[0]
        if worked:
            placed[name] = worked[0]
            spare += {file.data: file for file in worked if file.data != worked[0].data}.values()
        elif backups:
            work.problems.append(f"Of {name} there is only Jupyter's checkpoint, which may be older.")
    for number, file in enumerate(spare, 1):
        stem = re.sub(r"[^\w-]+", "_", file.parts[-1].partition(".")[0])[:40]
        others[f"{OTHER_NOTEBOOKS}/{number}_{stem}.ipynb"] = file
    return placed, others


def _moves(placed: dict[str, File]) -> list[str]:
    """One sentence for each folder that files came from, and one for each file that was moved by itself."""
    folders, sentences = set(), []
    for path, file in placed.items():
        if f"/{file.path}".endswith(f"/{path}"):
            folders.add(file.parts[: -len(path.split("/"))])
        else:
            sentences.append(f"{file.path} as {path}")
    # One archive with one folder in it is the usual way to hand work in.
    unusual = [f for f in folders if len(folders) > 1 or len(f) > 1 + bool(f and ARCHIVE.search(f[0]))]
    found = [f"Found work in {'/'.join(folder) or '.'}/." for folder in sorted(unusual)]
    return found + [f"Took {_some(sentences, 2)}."] * bool(sentences)
