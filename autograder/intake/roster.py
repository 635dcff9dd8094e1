"""The class list: a CSV file of our own, or the sheet that Canvas, Moodle, Blackboard or nbgrader gives."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.intake.table import read_table

# An id names a folder, and nbgrader puts it into file patterns and addresses.
ID = re.compile(r"\w[\w.@-]{0,59}(?<!\.)")
# Headings without case, spaces or punctuation, best first.
HEADINGS = {
    "id": ("sisloginid", "username", "id", "studentid", "sid", "login"),
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "email": ("email", "emailaddress"),
    "lms_id": ("lmsid", "lmsuserid", "identifier"),
    "group": ("group", "groupname", "team"),
}
# Taken for a group's name, any of these would give one student's work to all who have no group.
NOTHING = {
    "",
    "-",
    "--",
    "–",
    "—",
    "?",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "none",
    "null",
    "no group",
    "default group",
}
CANVAS_NOTES = {"points possible", "student, test", "test student"}


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    email: str = ""
    lms_id: str = ""
    group: str = ""


def read_roster(path: Path) -> list[Person]:
    columns, width, rows = _table(path)
    people: list[Person] = []
    lines: dict[tuple[str, str], int] = {}
    for line, row in rows:
        where = f"{path}, line {line}"
        if any(row[width:]):
            raise UserError(
                f"{where} has more cells than there are headings. Put quotes round text with a comma."
            )
        cells = {field: row[index] if index < len(row) else "" for field, index in columns.items()}
        person = _person(cells)
        if person.name.casefold() in CANVAS_NOTES or _columns(row) == columns:
            continue
        if not any(cells.values()):
            continue
        if not ID.fullmatch(person.id):
            raise UserError(
                f"{where}: {person.id!r} cannot be a student's id. Use up to 60 letters, digits and . @ _ -"
                if person.id
                else f"{where} has no id. Give the student one, or remove the line."
            )
        if re.fullmatch(r"\d+[.,]\d+(e\+\d+)?", person.lms_id, re.I) or re.fullmatch(r"\d+\.0+", person.id):
            raise UserError(
                f"{where}: a spreadsheet has turned an id into a number. Format the column as text."
            )
        for field in ("id", "lms_id", "email"):
            value = getattr(person, field)
            if value and (first := lines.setdefault((field, value.casefold()), line)) != line:
                raise UserError(
                    f"{where}: the {field} {value!r} is also on line {first}. Each needs their own."
                )
        people.append(person)
    spellings: dict[str, str] = {}
    for group in filter(None, (person.group for person in people)):
        if (first_spelling := spellings.setdefault(squash(group), group)).casefold() != group.casefold():
            raise UserError(
                f"{path} has the groups {first_spelling!r} and {group!r}. Make them the same or unlike."
            )
    if not people:
        raise UserError(f"{path} has headings but no students.")
    return people


def squash(name: str) -> str:
    """Keep letters and digits, without accents or case: an LMS drops the rest from file names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _person(cells: dict[str, str]) -> Person:
    def optional(field: str) -> str:
        value = cells.get(field, "")
        return "" if value.casefold() in NOTHING else value

    return Person(
        id=cells.get("id", cells.get("email", "")),
        name=f"{cells['first']} {cells['last']}".strip()
        if {"first", "last"} <= set(cells)
        else cells.get("name", ""),
        email=optional("email"),
        lms_id=optional("lms_id").removeprefix("Participant "),
        group=optional("group"),
    )


def _table(path: Path) -> tuple[dict[str, int], int, list[tuple[int, list[str]]]]:
    """Return the columns that we know, the number of headings, and the numbered rows below them."""

    def known(headings: list[str]) -> int:
        columns = _columns(headings)
        return len(columns) if {"id", "email"} & set(columns) else 0

    table = read_table(path, known)
    if table is None:
        raise UserError(
            f"{path} has no column headed id or email. Its first line can be: id,name,email,lms_id,group"
        )
    headings, columns = table.headings, _columns(table.headings)
    for index in columns.values():
        if list(map(squash, headings)).count(squash(headings[index])) > 1:
            raise UserError(f"{path} has two columns headed {headings[index]!r}. Remove one.")
    rows = [(line, [" ".join(unicodedata.normalize("NFC", c).split()) for c in r]) for line, r in table.rows]
    return columns, len(headings), rows


def _columns(headings: list[str]) -> dict[str, int]:
    keys = [squash(heading) for heading in headings]
    columns = {}
    for field, names in HEADINGS.items():
        if name := next((name for name in names if name in keys), None):
            columns[field] = keys.index(name)
    if {"student", "id", "section"} <= set(keys):  # in Canvas's sheet, ID is Canvas's own number
        columns["lms_id"] = keys.index("id")
    return columns
