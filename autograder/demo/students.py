"""Writes submissions as students might: right, empty, partly done, mistaken and faulty."""

import json
import random
import shutil
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from autograder.checker.job import LIBRARY, Sources
from autograder.checker.transfer import replace_file
from autograder.course import Course
from autograder.references.build import mistaken_bodies
from autograder.references.declare import Exercise
from autograder.references.materials import Materials
from autograder.references.regions import Region, find_regions, rewrite

STUB = "raise NotImplementedError"
FAULTS = {
    "endless-loop": "while True:\n    pass",
    "exits": "import os\nos._exit(0)",
    "huge-array": "import numpy\nreturn numpy.ones(10**11)",
    "syntax-error": "return (1 +",
}
KINDS = ["right", "empty", "half-done", "mistaken", "very-mistaken", *FAULTS]


def library(
    course: Course, materials: Materials, assignment: str, changes: dict[tuple[str, Region], str]
) -> Sources:
    """The editable files, solved apart from these regions."""
    files = {}
    for path in sorted(course.manifest(assignment).library("editable")):
        regions = find_regions(materials.library[path], path)
        files[path] = rewrite(materials.library[path], {r: changes.get((path, r), r.body) for r in regions})
    return files


def solved_folder(course: Course, assignment: str, folder: Path) -> Path:
    """A whole student's folder in which every function is the reference."""
    shutil.copytree(course.release_dir(assignment), folder)
    for path, source in library(course, Materials(course.private), assignment, {}).items():
        (folder / LIBRARY / path).write_bytes(source)
    return folder


def changes_of(
    kind: str, materials: Materials, exercises: list[Exercise], rng: random.Random
) -> Iterator[tuple[Exercise, dict[Region, str]]]:
    graded = [exercise for exercise in exercises if exercise.points]
    if kind in ("empty", "half-done"):
        for exercise in exercises[len(exercises) // 2 if kind == "half-done" else 0 :]:
            yield exercise, dict.fromkeys(materials.regions(exercise.target)[1], STUB)
    elif kind in FAULTS:
        exercise = rng.choice(graded)
        yield exercise, dict.fromkeys(materials.regions(exercise.target)[1], FAULTS[kind])
    elif kind != "right":
        fallible = [exercise for exercise in graded if exercise.mistakes]
        for exercise in rng.sample(fallible, min(len(fallible), 2 if kind == "mistaken" else 6)):
            yield exercise, mistaken_bodies(materials, exercise, rng.choice(exercise.mistakes))


def make_class(
    course: Course, assignment: str, kinds: list[str] = KINDS, count: int | None = None
) -> list[str]:
    """Write `count` distinct submissions to `submitted/`, taking `kinds` in turn. Return their ids."""
    materials = Materials(course.private)
    exercises = [
        e for topic in materials.topics(assignment) for e in topic.exercises if isinstance(e, Exercise)
    ]
    released = {
        name: (course.release_dir(assignment) / name).read_bytes()
        for name in course.manifest(assignment).notebooks
    }
    students = []
    for number, kind in enumerate(islice(cycle(kinds), count or len(kinds)), 1):
        students.append(student := f"s{number:02d}-{kind}")
        folder = course.root / "submitted" / student / assignment
        changes = {
            (materials.regions(exercise.target)[0], region): body
            for exercise, bodies in changes_of(kind, materials, exercises, random.Random(number))
            for region, body in bodies.items()
        }
        for path, source in library(course, materials, assignment, changes).items():
            replace_file(folder / LIBRARY / path, source + f"\n# Submitted by {student}\n".encode())
        for name, notebook in released.items():
            source_notebook = course.root / "source" / assignment / name
            replace_file(
                folder / name, notebook if kind == "empty" else answered(notebook, source_notebook, student)
            )
    return students


def answered(released: bytes, source: Path, student: str) -> bytes:
    """The notebook as if it had been run, with a line of text for each written question."""
    notebook = json.loads(released)
    executed = {cell.get("id"): cell for cell in json.loads(source.read_bytes())["cells"]}
    for cell in notebook["cells"]:
        marks = cell["metadata"].get("nbgrader", {})
        if cell["cell_type"] == "code" and cell.get("id") in executed:
            cell.update({key: executed[cell["id"]][key] for key in ("outputs", "execution_count")})
        elif marks.get("solution"):
            cell["source"] = f"A generated answer to {marks['grade_id']} from {student}."
    return json.dumps(notebook, indent=1).encode()
