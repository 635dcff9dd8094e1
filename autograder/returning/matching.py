"""Finds each student's row in a sheet by ids. A name can only raise a doubt, and then nobody gets the row."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.grading.grades import FinalGrade
from autograder.intake.record import Entry, folder, read_record
from autograder.intake.roster import Person, read_roster, squash
from autograder.returning.sheets import Row

NUMBERED = ("canvas", "moodle")


@dataclass(frozen=True)
class Student:
    """What the course knows that one LMS may know too."""

    grade: FinalGrade
    entry: Entry
    number: str  # that LMS's own id
    certain: bool  # whether `number` came with their own upload, rather than from a roster
    logins: frozenset[str]


def identify(root: Path, assignment: str, lms: str, grades: Sequence[FinalGrade]) -> list[Student]:
    entries, roster = read_record(root, assignment).students, folder(root, assignment) / "roster.csv"
    people = {person.id: person for person in read_roster(roster)} if roster.is_file() else {}
    students = []
    for grade in grades:
        entry = entries.get(grade.student, Entry(grade.student, "collected"))
        person = people.get(grade.student, Person(grade.student))
        # An anonymous Canvas download has no usable ids, and a group's upload has only one member's.
        certain = entry.lms == lms and entry.lms_id.isdigit() and f"_{entry.lms_id}_" in "".join(entry.files)
        elsewhere = entry.lms in NUMBERED and entry.lms != lms
        number = entry.lms_id if certain else "" if elsewhere else person.lms_id
        logins = {grade.student, entry.email, "" if entry.lms in NUMBERED else entry.lms_id}
        if lms not in NUMBERED:
            logins.add(number)
            number, certain = "", False
        students.append(
            Student(grade, entry, number, certain, frozenset(login.casefold() for login in logins if login))
        )
    return students


def match(students: Sequence[Student], rows: Sequence[Row]) -> tuple[dict[str, int], dict[str, str]]:
    """Return, by student, the index of their row, and for the others why they have none."""
    index: dict[tuple[str, str], set[int]] = defaultdict(set)
    for k, row in enumerate(rows):
        keys = [("number", row.number), ("name", _letters(row.name)), ("group", squash(row.group))]
        for key in [*keys, *(("login", login) for login in row.logins)]:
            if key[1]:
                index[key].add(k)

    claims: dict[int, list[str]] = defaultdict(list)
    doubts = {}
    for student in students:
        id, name = student.grade.student, student.grade.name
        by_login = set().union(*(index["login", login] for login in student.logins))
        found, named = by_login | index["number", student.number], index["name", _letters(name)]
        lines = " and ".join(str(rows[k].line) for k in sorted(found)[:3])
        if not by_login and index["group", squash(name)]:  # Moodle numbers teams and students alike
            doubts[id] = "it is a team's upload. Collect again with the sheet as --roster"
        elif not found:
            doubts[id] = "no row has their id or email" + ", though one has their name" * bool(named)
        elif len(found) > 1:
            doubts[id] = f"they fit lines {lines}"
        elif student.certain and rows[min(found)].number != student.number:
            doubts[id] = f"they uploaded as number {student.number}, but line {lines} has another"
        elif named and not named & found:
            doubts[id] = f"line {lines} has their id, but line {rows[min(named)].line} has their name"
        else:
            claims[min(found)].append(id)
    for k, ids in claims.items():
        if len(ids) > 1:
            doubts |= dict.fromkeys(ids, f"line {rows[k].line} fits {' and '.join(ids)}")
    return {ids[0]: k for k, ids in claims.items() if len(ids) == 1}, doubts


def _letters(name: str) -> str:
    """The same in any order of the names, and with the spaces gone, as in Canvas's downloads."""
    return "".join(sorted(squash(name)))
