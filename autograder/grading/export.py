"""Final grades as JSON, and as CSV with a column for each exercise and question."""

import csv
import io
import json
import re
from collections.abc import Sequence

from autograder.checker.result import FORMAT
from autograder.grading.grades import FinalGrade

SUMMARY = ["student", "name", "score", "max_score", "score_so_far", "unfinished", "autograded", "written"]
SUMMARY += ["late_penalty", "days_late", "submitted_at"]


def as_text(cell: str) -> str:
    """Keep a spreadsheet from reading someone's text as a formula."""
    return f"'{cell}" if re.match(r"\s*[=+\-@＝＋－＠]|[\t\r\n]", cell) else cell


def to_json(grades: Sequence[FinalGrade]) -> str:
    """Return one JSON document, with a line for each student."""
    lines = ",\n".join(json.dumps(grade.to_json()) for grade in grades)
    return f'{{"format": {FORMAT}, "submissions": [\n{lines}\n]}}\n'


def to_csv(grades: Sequence[FinalGrade]) -> str:
    """Return a row for each student. A score that is not final is left empty."""
    model = next((grade for grade in grades if grade.graded), None)
    ids = (
        [e.id for e in model.result.exercises] + [q.id for q in model.questions if q.max_score]
        if model
        else []
    )
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(SUMMARY + ids)
    for grade in grades:
        data = grade.to_json()
        scores = {part["id"]: part["score"] for part in data["exercises"] + data["questions"]}
        row = [
            grade.student,
            grade.name,
            None if grade.unfinished else grade.score,
            grade.max_score,
            data["score"],
        ]
        row += ["; ".join(grade.unfinished), data["autograded_score"], data["written_score"], grade.penalty]
        row += [grade.lateness.days, data["submitted_at"], *map(scores.get, ids)]
        writer.writerow([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    return text.getvalue()
