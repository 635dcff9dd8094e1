"""The most similar submissions of a class, laid out side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from tqdm import tqdm

from autograder.checker.job import LIBRARY
from autograder.course import Course
from autograder.grading.files import list_files
from autograder.grading.job import library_home
from autograder.intake.record import Entry
from autograder.intake.roster import squash
from autograder.report.fingerprints import Line, Starter, covered, is_code
from autograder.report.similarity import closest_pairs
from autograder.scoring import prepare, read_submission


@dataclass(frozen=True)
class Side:
    student: str
    matching: int  # lines of code
    lines: int
    files: dict[str, list[tuple[Line, bool]]]  # their own lines, each with whether it matches


@dataclass(frozen=True)
class Comparison:
    sides: tuple[Side, ...]
    weight: float
    twins: list[str]

    @property
    def paths(self) -> list[str]:
        return sorted({path for side in self.sides for path in side.files})


def compare_class(
    course: Course, assignment: str, students: Sequence[str], entries: Mapping[str, Entry], count: int
) -> tuple[list[Comparison], list[str]]:
    """Return the closest pairs, and the students whose library could not be read."""
    kit = replace(prepare(course, assignment), models={})
    starter = Starter(kit.starter)
    files = course.manifest(assignment).files
    earlier = {path for path in kit.starter if files[f"{LIBRARY}/{path}"].owner != assignment}

    def own_lines(student: str) -> list[Line]:
        folder = course.root / "submitted" / student / assignment
        library = read_submission(kit, folder / library_home(list_files(folder))).library
        return starter.own_lines({path: data for path, data in library.items() if path not in earlier})

    prints, unread = {}, []
    for student in tqdm(students, desc="Reading code", unit=" submissions", delay=2, disable=None):
        try:
            prints[student] = starter.fingerprints(own_lines(student))
        except (OSError, ValueError):
            unread.append(student)
    groups = {student: squash(entry.group) for student, entry in entries.items() if squash(entry.group)}
    comparisons = []
    for pair in closest_pairs(prints, groups, count):
        shared = np.intersect1d(prints[pair.students[0]], prints[pair.students[1]])
        sides = tuple(_side(student, own_lines(student), shared) for student in pair.students)
        comparisons.append(Comparison(sides, pair.weight, pair.twins))
    return comparisons, unread


def _side(student: str, lines: list[Line], shared: np.ndarray) -> Side:
    marks = covered(lines, shared)
    by_file = groupby(zip(lines, marks, strict=True), lambda marked: marked[0].path)
    return Side(student, sum(marks), sum(map(is_code, lines)), {path: list(own) for path, own in by_file})
