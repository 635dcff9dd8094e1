"""The staff's page of model answers and rubrics, taken from `source/`."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.grading import files
from autograder.grading.outline import Item, Outline, read_notebooks
from autograder.grading.pages import render

MARKER = re.compile(r"^.*(?:BEGIN|END) (?:SOLUTION|MARK SCHEME).*$", re.MULTILINE)


@dataclass(frozen=True)
class ModelAnswer:
    item: Item
    answer: str
    rubric: str


def write_answer_key(course: Course, outline: Outline) -> Path:
    sources = {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): cell
        for notebook in read_notebooks(course.root / "source" / outline.assignment).values()
        for cell in notebook["cells"]
    }
    answers = []
    for item in outline.items:
        if item.kind == "manual" and (cell := sources.get(item.cell)):
            answer, _, rubric = MARKER.sub("", cell["source"]).partition("**Rubric.**")
            answer = f"````\n{answer}\n````" if cell["cell_type"] == "code" else answer
            answers.append(ModelAnswer(item, answer.strip(), rubric.strip()))
    path = files.staff_folder(course.root, outline.assignment) / "answers.html"
    files.write(path, render("answers.html", assignment=outline.assignment, answers=answers).encode())
    return path
