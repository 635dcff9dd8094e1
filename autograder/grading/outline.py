"""What an assignment asks for, read from its released notebooks, at the points that the course gives it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from autograder.checker.cells import checked_id
from autograder.checker.errors import UserError
from autograder.course import Course
from autograder.course.settings import AssignmentPolicy
from autograder.grading.files import digest
from autograder.references.materials import Materials

Json = dict[str, Any]


@dataclass(frozen=True)
class Item:
    """A cell that has a place in the gradebook."""

    id: str  # the exercise's id for a check, otherwise the same as `cell`
    cell: str  # nbgrader's grade_id
    notebook: str
    kind: Literal["check", "manual", "unmarked"]  # an unmarked cell takes a comment but no mark
    points: float
    takes_comment: bool
    prompt: str  # the Markdown cell above it


@dataclass(frozen=True)
class Outline:
    assignment: str
    notebooks: dict[str, Json]
    items: list[Item]
    digest: str  # changes with the notebooks and the points


def read_notebooks(folder: Path) -> dict[str, Json]:
    """Read the course's own notebooks, with each cell's source as one string."""
    notebooks = {}
    for path in sorted(folder.glob("*.ipynb")):
        try:
            notebooks[path.stem] = json.loads(path.read_bytes())
            for cell in notebooks[path.stem]["cells"]:
                cell["source"] = "".join(cell["source"])
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path} is not a readable notebook ({error}). Restore it first.") from None
    return notebooks


def read_outline(course: Course, assignment: str) -> Outline:
    course.require(assignment)
    known = course.assignments
    for name in course.settings.assignments.keys() - set(known):
        raise UserError(f"In course.toml, assignments.{name} is none of {', '.join(known)}.")
    notebooks = read_notebooks(course.release_dir(assignment))
    if not notebooks:
        raise UserError(f"{assignment} has not been released. Run `cs231n release {assignment}` first.")
    items = [item for name, notebook in notebooks.items() for item in _items(name, notebook["cells"])]
    # A release shows students the policy of its day, so an exercise's usual points come from its declaration.
    declared = {
        e.id: float(e.points)
        for topic in Materials(course.private).topics(assignment)
        for e in topic.exercises
    }
    if odd := sorted(declared.keys() ^ {item.id for item in items if item.kind == "check"}):
        raise UserError(
            f"release/{assignment} and private/exercises disagree on {', '.join(odd)}. "
            f"Run `cs231n release {assignment}`, or undo the change."
        )
    items = [replace(item, points=declared[item.id]) if item.kind == "check" else item for item in items]
    items = _apply_points(items, list(notebooks), course.settings.policy(assignment), assignment)
    return Outline(assignment, notebooks, items, digest([notebooks, [item.points for item in items]]))


def _items(notebook: str, cells: list[Json]) -> Iterator[Item]:
    for index, cell in enumerate(cells):
        meta = cell["metadata"].get("nbgrader", {})
        takes_comment = bool(meta.get("solution") or meta.get("task"))
        above = cells[index - 1] if index and not meta.get("task") else cell
        prompt = above["source"] if above["cell_type"] == "markdown" else ""
        name, points = meta.get("grade_id", ""), float(meta.get("points", 0))
        if meta.get("grade") and not takes_comment and (exercise := checked_id(cell)):
            yield Item(exercise, name, notebook, "check", points, False, "")
        elif meta.get("grade") or meta.get("task"):
            yield Item(name, name, notebook, "manual", points, takes_comment, prompt)
        elif takes_comment:
            yield Item(name, name, notebook, "unmarked", 0.0, True, prompt)


def _apply_points(items: list[Item], notebooks: list[str], policy: AssignmentPolicy, name: str) -> list[Item]:
    ids = [item.id for item in items if item.kind != "unmarked"]
    for key, given, known in ("points", policy.points, ids), ("leave_out", policy.leave_out, ids + notebooks):
        for unknown in (entry for entry in given if entry not in known):
            close = get_close_matches(unknown, known, n=1, cutoff=0.4)
            advice = f"Did you mean {close[0]!r}?" if close else f"It has {', '.join(known)}."
            raise UserError(
                f"In course.toml, assignments.{name}.{key} names the unknown {unknown!r}. {advice}"
            )

    def points(item: Item) -> float:
        left_out = item.id in policy.leave_out or item.notebook in policy.leave_out
        return 0.0 if left_out else policy.points.get(item.id, item.points)

    return [replace(item, points=points(item)) for item in items]
