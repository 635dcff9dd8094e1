"""Reads the grade sheet that Canvas, Moodle or Blackboard gave: whose each row is, and where scores go."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.intake.roster import squash
from autograder.intake.table import read_table


@dataclass(frozen=True)
class Dialect:
    """Headings are without case, spaces or punctuation."""

    download: str
    required: tuple[str, ...]
    number: str  # the LMS's own id for a student
    logins: tuple[str, ...]  # ids that the school gave
    names: tuple[str, ...]


DIALECTS = {
    "canvas": Dialect(
        "Grades > Export",
        ("ID", "Section"),
        "id",
        ("sisuserid", "sisloginid", "integrationid"),
        ("student", "lastname", "firstname"),
    ),
    "moodle": Dialect(
        "the assignment's Download grading worksheet, in English",
        ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)"),
        "identifier",
        ("emailaddress", "username", "idnumber"),
        ("fullname",),
    ),
    "blackboard": Dialect(
        "Grade Center > Work Offline > Download, with commas",
        ("Username",),
        "",
        ("username", "studentid"),
        ("firstname", "lastname"),
    ),
}
CANVAS_ID = re.compile(r"\s*\(\d+\)\s*$")
CANVAS_TOTAL = re.compile(r"(current|final|override) (score|grade|points)", re.IGNORECASE)
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<about>[^][]*)\])?\s*\|\d+\s*", re.DOTALL)


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    name: str
    number: str
    logins: frozenset[str]  # in lower case
    group: str = ""
    locked: str = ""  # why its grade must stay as it is


@dataclass(frozen=True)
class Sheet:
    lms: str
    headings: list[str]
    kept: list[int]  # other assignments' columns are left out, so that an upload cannot undo their grades
    column: int
    maximum: float
    notes: list[list[str]]  # rows that are no student's, and that the LMS needs back
    rows: list[Row]


def read_sheet(path: Path, lms: str, assignment: str, column: str | None) -> Sheet:
    headings, lines = _read(path, lms)
    keys = list(map(squash, headings))
    last = keys.index("section") if lms == "canvas" else len(keys)
    if {"student", "id"} & set(keys[last:]):
        raise UserError(f"In {path}, Student and ID must come before Section. Download it again.")
    titles = _titles(lms, headings)
    target = keys.index("grade") if lms == "moodle" else _choose(titles, headings, column, assignment, path)
    notes, rows = [], []
    for line, cells in lines:
        if lms == "canvas" and squash(cells[0]) == "pointspossible":
            notes.append(cells)
        elif (row := _row(lms, keys, line, cells, target, path)).number or row.logins:
            rows.append(row)
    if not rows:
        raise UserError(f"{path} has headings but no students.")

    if lms == "canvas":
        if not notes:
            raise UserError(f"{path} has no Points Possible row, which gives the maximum. Download it again.")
        maxima = [cells[target] for cells in notes]
    elif lms == "moodle":
        maxima = [row.cells[keys.index("maximumgrade")] for row in rows]
    else:
        maxima = _blackboard_maximum(headings[target], path)
    found = {_points(text, path) for text in set(maxima) if text.strip()}
    if len(found) != 1:
        raise UserError(f"{path} gives no single maximum for {headings[target]!r}. Download it again.")
    maximum = found.pop()
    for cells in notes:
        cells[target] = f"{maximum:.2f}"
    kept = [k for k in range(len(keys)) if k == target or (k <= last and k not in titles)]
    return Sheet(lms, headings, kept, target, maximum, notes, rows)


def _read(path: Path, lms: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Return the headings, and the rows that hold anything, each with a cell for every heading."""
    dialect = DIALECTS[lms]
    required = set(map(squash, dialect.required))
    table = read_table(path, lambda row: required <= set(map(squash, row)))
    if table is None:
        raise UserError(
            f"{path} is not a {lms.title()} sheet, which has the headings {', '.join(dialect.required)}. "
            f"Get it from {dialect.download}."
        )
    headings = [heading.strip() for heading in table.headings]
    for key in sorted({*required, *dialect.logins}):
        if len(same := [heading for heading in headings if squash(heading) == key]) > 1:
            raise UserError(f"{path} has two columns headed {same[0]!r}. Remove one.")
    named = [k for k, heading in enumerate(headings) if heading]
    lines = []
    for line, cells in table.rows:
        if any(cell.strip() for cell in cells[len(headings) :]):
            raise UserError(
                f"{path}, line {line} has more cells than there are headings. "
                "Put quotes round text with a comma."
            )
        if cells != table.headings and any(cell.strip() for cell in cells):
            lines.append((line, [cells[k].strip() if k < len(cells) else "" for k in named]))
    return [headings[k] for k in named], lines


def _titles(lms: str, headings: list[str]) -> dict[int, str]:
    """Return the names of the assignments that have a column."""
    if lms == "canvas":
        start = list(map(squash, headings)).index("section") + 1
        return {
            k: CANVAS_ID.sub("", heading)
            for k, heading in enumerate(headings[start:], start)
            if CANVAS_ID.search(heading) or not CANVAS_TOTAL.search(heading)
        }
    matches = enumerate(map(BLACKBOARD_COLUMN.fullmatch, headings)) if lms == "blackboard" else ()
    return {k: match["title"] for k, match in matches if match}


def _choose(
    titles: dict[int, str], headings: list[str], column: str | None, assignment: str, path: Path
) -> int:
    wanted = squash(column or assignment)
    found = [k for k, title in titles.items() if wanted in (squash(title), squash(headings[k]))]
    if not found and not column:  # such as "Assignment 1: kNN", but not "Assignment 10" or "Assignment 1b"
        start = re.compile(r"\W*".join(map(re.escape, wanted)) + r"\b(?!\.\d)", re.IGNORECASE)
        found = [k for k, title in titles.items() if start.match(title)]
    if len(found) != 1:
        choices = "; ".join(repr(headings[k]) for k in found or titles) or "none, so add one in the LMS"
        raise UserError(
            f"{path} has {'several columns' if found else 'no column'} for {column or assignment}. "
            f"Name one with --column. It has {choices}."
        )
    return found[0]


def _row(lms: str, keys: list[str], line: int, cells: list[str], target: int, path: Path) -> Row:
    dialect, cell = DIALECTS[lms], dict(zip(keys, cells, strict=True))
    number = cell[dialect.number] if dialect.number else ""
    logins = frozenset(cell[key].casefold() for key in dialect.logins if cell.get(key))
    for id in (number, *logins):
        if re.fullmatch(r"\d+([.,]0+|[.,]\d+e\+\d+)|\d{1,3}(,\d{3})+", id, re.IGNORECASE):
            raise UserError(
                f"{path}, line {line}: a spreadsheet has turned an id into {id}. Download the sheet again."
            )
    locked = ""
    if lms == "canvas" and squash(cells[target]) in ("ex", "excused"):
        locked = "excused in Canvas"
    elif squash(cell.get("gradecanbechanged", "")) == "no":
        locked = "Moodle has locked the grade"
    name = " ".join(cell[key] for key in dialect.names if cell.get(key))
    number = re.sub(r"^participant\s*", "", number, flags=re.IGNORECASE)
    return Row(line, cells, name, number * number.isdigit(), logins, cell.get("group", ""), locked)


def _blackboard_maximum(heading: str, path: Path) -> list[str]:
    match = re.search(r"\[Total Pts: *([\d.,]+) *([^][]*)\]", heading, re.IGNORECASE)
    if match and squash(match[2]) not in ("", "score"):
        raise UserError(
            f"In {path}, {heading!r} is not shown as a score, so Blackboard would misread points. "
            "Set the column's primary display to Score, and download it again."
        )
    return [match[1]] if match else []


def _points(text: str, path: Path) -> float:
    # Three digits after the mark could be thousands.
    if re.fullmatch(r"\d{1,6}([.,](\d{1,2}|\d{4,}))?", text) and (points := float(text.replace(",", "."))):
        return points
    raise UserError(f"{path} gives the maximum as {text!r}. It must be above zero, and written like 100.00.")
