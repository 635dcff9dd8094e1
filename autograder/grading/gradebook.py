"""nbgrader's gradebook, through plain SQL: its own API commits once for every cell.

Our tables live in the same file, so that one transaction covers a submission's grades and our record of it.
Nothing here changes a mark or a comment that a person entered.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from autograder.checker.errors import UserError
from autograder.grading import adjustment
from autograder.grading.outline import Outline
from autograder.grading.record import Record, at_points

SCHEMA = [
    # `standing` is the student's position as `grade` last reported it.
    """CREATE TABLE IF NOT EXISTS cs231n_record (
        submission_id TEXT PRIMARY KEY, forfeit REAL NOT NULL DEFAULT 0, standing TEXT,
        record TEXT NOT NULL)""",
    # The latest fingerprint of the checks, and the points that each question was last worth.
    "CREATE TABLE IF NOT EXISTS cs231n_assignment (assignment_id TEXT PRIMARY KEY, checks TEXT, points TEXT)",
    # A mark that a person should look at again. It lapses when they resolve or change it.
    "CREATE TABLE IF NOT EXISTS cs231n_review (grade_id TEXT PRIMARY KEY, mark REAL, reason TEXT)",
    "CREATE INDEX IF NOT EXISTS cs231n_grade ON grade (notebook_id)",
    "CREATE INDEX IF NOT EXISTS cs231n_comment ON comment (notebook_id)",
    "CREATE INDEX IF NOT EXISTS cs231n_notebook ON submitted_notebook (assignment_id)",
    "CREATE INDEX IF NOT EXISTS cs231n_student ON submitted_assignment (student_id)",
    *adjustment.SCHEMA,
]


@dataclass(frozen=True)
class Book:
    """An open gradebook, with the row ids of one assignment."""

    db: sqlite3.Connection
    outline: Outline
    assignment: str
    notebooks: dict[str, str]
    marked: dict[str, str]  # grade_id -> its grade or task cell
    commented: dict[str, str]  # grade_id -> its solution or task cell

    def submission(self, student: str) -> str | None:
        sql = "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
        return next((row[0] for row in self.db.execute(sql, (self.assignment, student))), None)

    def record(self, student: str) -> Record | None:
        sql = "SELECT record FROM cs231n_record WHERE submission_id = ?"
        return next((Record.loads(row[0]) for row in self.db.execute(sql, (self.submission(student),))), None)

    def graded_students(self) -> list[str]:
        sql = """SELECT student_id FROM submitted_assignment JOIN cs231n_record ON submission_id = id
                 WHERE assignment_id = ? ORDER BY 1"""
        return [row[0] for row in self.db.execute(sql, (self.assignment,))]


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def open_book(root: Path, outline: Outline) -> Iterator[Book]:
    path = root / "gradebook.db"
    if not path.is_file():
        raise UserError(f"{path} is missing. Restore it, or run `cs231n release {outline.assignment}`.")
    try:
        with closing(sqlite3.connect(path, timeout=120, isolation_level=None)) as db:
            with transaction(db):
                for statement in SCHEMA:
                    db.execute(statement)
            yield _find_rows(db, outline)
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        raise UserError(
            f"Cannot use {path}: {error}. Nothing saved before is lost by this. "
            "Check the disk's free space and the file's permissions, then run the command again."
        ) from None


def _find_rows(db: sqlite3.Connection, outline: Outline) -> Book:
    name = outline.assignment
    assignment = next((row[0] for row in db.execute("SELECT id FROM assignment WHERE name = ?", (name,))), "")
    notebooks = dict(db.execute("SELECT name, id FROM notebook WHERE assignment_id = ?", (assignment,)))
    sql = """SELECT c.name, c.id, c.type FROM base_cell c JOIN notebook n ON n.id = c.notebook_id
             WHERE n.assignment_id = ?"""
    cells = db.execute(sql, (assignment,)).fetchall()
    marked = {cell: row for cell, row, kind in cells if kind != "SolutionCell"}
    commented = {cell: row for cell, row, kind in cells if kind != "GradeCell"}
    if (
        notebooks.keys() != outline.notebooks.keys()
        or marked.keys() != {item.cell for item in outline.items if item.kind != "unmarked"}
        or commented.keys() != {item.cell for item in outline.items if item.takes_comment}
    ):
        raise UserError(
            f"The gradebook and release/{name} have different cells. Run `cs231n release {name}`."
        )
    return Book(db, outline, assignment, notebooks, marked, commented)


def stored_time(time: datetime | None) -> str | None:
    """Return a time as SQLAlchemy keeps it for nbgrader."""
    return time.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "microseconds") if time else None


def apply_policy(book: Book, due: datetime | None, checks: str | None = None) -> str | None:
    """Give the gradebook the course's points and due date. Return the latest fingerprint of the checks."""
    db, key = book.db, book.assignment
    with transaction(db):
        db.execute("INSERT OR IGNORE INTO cs231n_assignment VALUES (?, NULL, '{}')", (key,))
        sql = "SELECT checks, points FROM cs231n_assignment WHERE assignment_id = ?"
        latest, saved = db.execute(sql, (key,)).fetchone()
        worth = json.loads(saved)
        for item in book.outline.items:
            if item.kind == "unmarked":
                continue
            cell = book.marked[item.cell]
            for table in ("grade_cells", "task_cells"):
                db.execute(f"UPDATE {table} SET max_score = ? WHERE id = ?", (item.points, cell))
            if item.points and (before := worth.get(item.cell, item.points)) != item.points:
                _ask_for_review(db, f"was marked out of {before:g}, not {item.points:g}", "cell_id = ?", cell)
            if item.points:
                worth[item.cell] = item.points
        sql = "UPDATE cs231n_assignment SET checks = ?, points = ? WHERE assignment_id = ?"
        db.execute(sql, (checks or latest, json.dumps(worth), key))
        if due:
            db.execute("UPDATE assignment SET duedate = ? WHERE id = ?", (stored_time(due), key))
    return checks or latest


def store(book: Book, student: str, record: Record, name: str = "") -> None:
    """Save a record, with a row for each grade and comment. Call it inside a transaction."""
    db, before = book.db, book.record(student)
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
    if name:
        last, comma, first = name.partition(",")
        first, _, last = (first, "", last) if comma else name.rpartition(" ")
        sql = """UPDATE student SET first_name = ?, last_name = ?
                 WHERE id = ? AND coalesce(first_name, last_name) IS NULL"""
        db.execute(sql, (first.strip() or None, last.strip(), student))
    sql = "INSERT OR IGNORE INTO submitted_assignment (id, assignment_id, student_id) VALUES (?, ?, ?)"
    db.execute(sql, (uuid4().hex, book.assignment, student))
    submission = book.submission(student)
    time = datetime.fromisoformat(record.submitted_at) if record.submitted_at else None
    db.execute("UPDATE submitted_assignment SET timestamp = ? WHERE id = ?", (stored_time(time), submission))
    sql = """INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged)
             VALUES (?, ?, ?, 0)"""
    db.executemany(sql, [(uuid4().hex, submission, notebook) for notebook in book.notebooks.values()])
    rows = dict(
        db.execute("SELECT notebook_id, id FROM submitted_notebook WHERE assignment_id = ?", (submission,))
    )
    home = {item.cell: rows[book.notebooks[item.notebook]] for item in book.outline.items}
    sql = "INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade) VALUES (?, ?, ?, 1)"
    db.executemany(sql, [(uuid4().hex, home[cell], row) for cell, row in book.marked.items()])
    sql = "INSERT OR IGNORE INTO comment (id, notebook_id, cell_id) VALUES (?, ?, ?)"
    db.executemany(sql, [(uuid4().hex, home[cell], row) for cell, row in book.commented.items()])
    sql = """INSERT INTO cs231n_record (submission_id, record) VALUES (?, ?)
             ON CONFLICT (submission_id) DO UPDATE SET record = excluded.record"""
    db.execute(sql, (submission, record.dumps()))
    for cell, reason in _changes(book.outline, before, record) if before else ():
        _ask_for_review(db, reason, "cell_id = ? AND notebook_id = ?", book.marked[cell], home[cell])


def _changes(outline: Outline, before: Record, after: Record) -> Iterator[tuple[str, str]]:
    """Yield the cells where a mark was given for something that is no longer so."""
    old, new = ({e.id: at_points(e, 1).score for e in record.result.exercises} for record in (before, after))
    for item in outline.items:
        if item.kind == "check" and old.get(item.id) != new.get(item.id):
            yield item.cell, "has a new automatic score since it was marked"
        elif item.kind == "manual" and before.answer(item.cell).digest != after.answer(item.cell).digest:
            yield item.cell, "has a different answer since it was marked"


def _ask_for_review(db: sqlite3.Connection, reason: str, where: str, *values: str) -> None:
    where += " AND manual_score IS NOT NULL"
    sql = f"INSERT OR REPLACE INTO cs231n_review SELECT id, manual_score, ? FROM grade WHERE {where}"
    db.execute(sql, (reason, *values))
    db.execute(f"UPDATE grade SET needs_manual_grade = 1 WHERE {where}", values)
