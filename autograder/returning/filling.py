"""Puts final scores into an LMS's sheet, and says whom that leaves out."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.grading.export import as_text
from autograder.grading.grades import FinalGrade
from autograder.grading.pages import number
from autograder.returning.matching import Student, identify, match
from autograder.returning.sheets import DIALECTS, Row, Sheet, read_sheet


@dataclass(frozen=True)
class Filled:
    text: str
    remarks: list[str]  # lines for staff


def fill(
    root: Path, grades: Sequence[FinalGrade], lms: str, path: Path | None, column: str | None, scale: bool
) -> Filled:
    assignment, most = grades[0].assignment, grades[0].max_score
    students = identify(root, assignment, lms, grades)
    if path:
        sheet = read_sheet(path, lms, assignment, column)
    elif lms == "canvas":
        sheet = _minimal_canvas(
            students, column or re.sub(r"(?<=[a-z])(?=\d)", " ", assignment).title(), most
        )
    else:
        raise UserError(f"Give the sheet to fill in with --sheet. Get it from {DIALECTS[lms].download}.")
    heading, scaled = sheet.headings[sheet.column], round(sheet.maximum, 2) != round(most, 2)
    if scaled and not (scale and most):
        raise UserError(
            f"In {path}, {heading!r} is out of {number(sheet.maximum)}, but {assignment} is out of "
            f"{number(most)}. Change the maximum in {lms.title()} and download it again, or give --scale."
        )

    places, left_out = match(students, sheet.rows)
    if not places:
        raise UserError(
            f"No row of {path or 'the sheet'} can be given to a student. For {min(left_out)}, "
            f"{left_out[min(left_out)]}. Check that it is this assignment's sheet, or collect again with "
            "a roster that has lms_id."
        )
    scores, replaced = {}, []
    for grade in (grade for grade in grades if grade.student in places):
        row = sheet.rows[k := places[grade.student]]
        if grade.unfinished or row.locked:
            left_out[grade.student] = row.locked or "the grade is not final"
            continue
        scores[k] = number(grade.score * sheet.maximum / most if scaled else grade.score)
        if _differs(old := row.cells[sheet.column], scores[k]):
            replaced.append(f"{grade.student}: {old} -> {scores[k]}")

    taken = set(places.values())
    others = [f"line {row.line}: {_label(row)}" for k, row in enumerate(sheet.rows) if k not in taken]
    remarks = [f"Filled in {len(scores)} of {len(sheet.rows)} rows under {heading!r}."]
    remarks += [f"Scores are scaled from {number(most)} points to {number(sheet.maximum)}."] * scaled
    remarks += _section("Left out", [f"{student}: {why}." for student, why in sorted(left_out.items())])
    remarks += _section("Rows that match no submission", others)
    remarks += _section(f"Grades in {lms.title()} that an upload would replace", replaced)
    return Filled(_write(sheet, scores), remarks)


def _minimal_canvas(students: Sequence[Student], title: str, most: float) -> Sheet:
    """Rows carry ids and no name, since Canvas falls back on a name, which may be a namesake's."""
    headings = ["Student", "ID", "SIS Login ID", "Section", title]
    rows = []
    for line, student in enumerate(students, 3):
        id = student.grade.student
        cells = [id, student.number, "" if student.number else id, "", ""]
        rows.append(Row(line, cells, "", student.number, frozenset([id.casefold()])))
    kept = [0, 1, 3, 4] if all(student.number for student in students) else [0, 1, 2, 3, 4]
    return Sheet("canvas", headings, kept, 4, most, [["Points Possible", "", "", "", f"{most:.2f}"]], rows)


def _write(sheet: Sheet, scores: dict[int, str]) -> str:
    table = [sheet.headings, *sheet.notes]
    for k, row in enumerate(sheet.rows):
        # Where we have no score and the LMS has something, an empty cell could erase it, so the row goes.
        if k in scores or not row.cells[sheet.column]:
            table.append([*row.cells[: sheet.column], scores.get(k, ""), *row.cells[sheet.column + 1 :]])
    text = io.StringIO()
    # Moodle writes a lone dash for "never", and needs it back.
    csv.writer(text).writerows(
        [cells[k] if cells[k] == "-" else as_text(cells[k]) for k in sheet.kept] for cells in table
    )
    return text.getvalue()


def _differs(old: str, new: str) -> bool:
    try:
        return float(old.replace(",", ".")) != float(new)
    except ValueError:  # empty, or a note such as "Needs Grading"
        return False


def _label(row: Row) -> str:
    return f"{row.name} ({min(row.logins, default=row.number)})".strip()


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"{title} ({len(lines)}):", *(f"  {line}" for line in lines)] if lines else []
