"""Each student's final grade, from the gradebook and `course.toml` as they are now."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from time import monotonic, sleep

from autograder.checker.result import ExerciseResult, Result
from autograder.course import Course
from autograder.grading.adjustment import adjust
from autograder.grading.files import signature, submitters
from autograder.grading.gradebook import Book, apply_policy, open_book, transaction
from autograder.grading.grades import FinalGrade, Question
from autograder.grading.lateness import Arrival, Lateness, lateness, read_timestamp
from autograder.grading.marks import Mark, settle_comments, settle_marks
from autograder.grading.outline import Item, Outline, read_outline
from autograder.grading.record import Record
from autograder.intake.record import Entry, read_record

BATCH = 50  # students to a transaction, so that formgrader never waits long
UNSETTLED = ("ambiguous", "refused")  # uploads that `collect` left to a person


@dataclass(frozen=True)
class Ledger:
    """All that final grades are worked out from."""

    course: Course
    book: Book
    checks: str | None  # the fingerprint that `grade` last used
    collected: dict[str, Entry]


@dataclass(frozen=True)
class Settled:
    grade: FinalGrade
    record: Record | None
    marks: dict[str, Mark]


@contextmanager
def open_ledger(course: Course, outline: Outline, checks: str | None = None) -> Iterator[Ledger]:
    with open_book(course.root, outline) as book:
        checks = apply_policy(book, course.settings.due(outline.assignment), checks)
        yield Ledger(course, book, checks, read_record(course.root, outline.assignment).students)


def final_grades(course: Course, assignment: str) -> list[FinalGrade]:
    """Return the grade of everyone who handed something in, in order of id. No submitted code is run."""
    with open_ledger(course, read_outline(course, assignment)) as ledger:
        return [settled.grade for settled in settle_all(ledger, everyone(ledger))]


def everyone(ledger: Ledger) -> list[str]:
    handed_in = {student for student, entry in ledger.collected.items() if entry.status in UNSETTLED}
    handed_in.update(submitters(ledger.course.root, ledger.book.outline.assignment))
    return sorted(handed_in.union(ledger.book.graded_students()))


def settle_all(ledger: Ledger, students: Sequence[str]) -> Iterator[Settled]:
    rested = monotonic()
    for start in range(0, len(students), BATCH):
        if monotonic() - rested > 2:
            # SQLite has no queue: formgrader tries for the lock ten times a second, and gives up after five.
            sleep(0.15)
            rested = monotonic()
        with transaction(ledger.book.db):
            batch = [settle(ledger, student) for student in students[start : start + BATCH]]
        yield from batch


def settle(ledger: Ledger, student: str) -> Settled:
    """Work out a grade and bring the gradebook in step with it. Call it inside a transaction."""
    book, outline, entry = ledger.book, ledger.book.outline, ledger.collected.get(student)
    submission, record = book.submission(student), book.record(student)
    names = book.db.execute("SELECT first_name, last_name FROM student WHERE id = ?", (student,)).fetchone()
    grade = FinalGrade(
        assignment=outline.assignment,
        student=student,
        name=(entry and entry.name) or " ".join(filter(None, names or ())),
        submitted_at=None,
        result=Result([]),
        notebooks={item.id: item.notebook for item in outline.items if item.kind == "check"},
        overridden=[],
        questions=[],
        max_score=round(sum(item.points for item in outline.items), 6),
        lateness=Lateness(),
        notes=[],
        flags=list(entry.problems) if entry else [],
        unfinished=_out_of_date(ledger, student, record),
    )
    if not submission or not record:
        return Settled(grade, None, {})

    marks, comments = settle_marks(book, submission, record), settle_comments(book, submission, record)
    late = lateness(ledger.course.settings, outline.assignment, student, _arrivals(ledger, student))
    above = [i for i in outline.items if i.cell in marks and (marks[i.cell].manual or 0) > i.points]
    adjust(book.db, submission, late.forfeit, needed=bool(late.forfeit or above))

    results = {exercise.id: exercise for exercise in record.result.exercises}
    checks = [item for item in outline.items if item.kind == "check"]
    time = record.submitted_at and datetime.fromisoformat(record.submitted_at)
    grade = replace(
        grade,
        submitted_at=time.astimezone(ledger.course.settings.timezone or UTC) if time else None,
        result=Result([_exercise(item, results.get(item.id), marks[item.cell]) for item in checks]),
        overridden=[i.id for i in checks if marks[i.cell].overridden],
        questions=[_question(i, record, marks, comments) for i in outline.items if i.kind != "check"],
        lateness=late,
        notes=record.notes,
        flags=grade.flags + record.notes + list(_flags(book, submission, record, entry, late, above)),
        unfinished=grade.unfinished + list(_waiting(outline.items, marks)),
    )
    return Settled(grade, record, marks)


def _flags(
    book: Book, submission: str, record: Record, entry: Entry | None, late: Lateness, above: list[Item]
) -> Iterator[str]:
    exercises: dict[str, list[str]] = defaultdict(list)
    for exercise in record.result.exercises:
        for flag in exercise.flags:
            exercises[flag].append(exercise.id)
    for flag, (first, *others) in exercises.items():
        yield f"{first} and {len(others)} more: {flag}" if others else f"{first}: {flag}"
    for item in above:
        if item.points:
            yield f"The mark for {item.id} is above its {item.points:g} points, and counts as that."
    if late.due and not record.submitted_at:
        hint = ", although the LMS calls it late" if entry and entry.marked_late else ""
        yield f"The submission time is unknown, so it counts as on time{hint}."
    sql = """SELECT n.name FROM submitted_notebook s JOIN notebook n ON n.id = s.notebook_id
             WHERE s.assignment_id = ? AND s.flagged"""
    for (name,) in book.db.execute(sql, (submission,)):
        yield f"{name} is flagged in formgrader."


def _exercise(item: Item, result: ExerciseResult | None, mark: Mark) -> ExerciseResult:
    result = result or ExerciseResult(item.id, "grader_error", 0, 0, "It has not been checked yet.")
    return replace(result, score=mark.score or 0.0, max_score=item.points)


def _question(item: Item, record: Record, marks: dict[str, Mark], comments: dict[str, str]) -> Question:
    answer = record.answer(item.cell)
    score = marks[item.cell].score if item.cell in marks else 0.0
    return Question(
        item.id, item.notebook, item.prompt, answer, score, item.points, comments.get(item.cell, "")
    )


def _waiting(items: list[Item], marks: dict[str, Mark]) -> Iterator[str]:
    for item in items:
        mark = marks.get(item.cell)
        if mark and mark.score is None:
            yield f"{item.id} {'could not be checked' if item.kind == 'check' else 'is not marked'}"
        elif mark and mark.review and item.points:
            yield f"{item.id} {mark.review}"


def _out_of_date(ledger: Ledger, student: str, record: Record | None) -> list[str]:
    folder = ledger.course.root / "submitted" / student / ledger.book.outline.assignment
    entry = ledger.collected.get(student)
    if entry and entry.status in UNSETTLED:
        return [f"the latest upload was not collected ({entry.status})"]
    if not folder.is_dir():
        return []
    if not record:
        return ["cs231n grade has not run on it"]
    if record.files != signature(folder):
        return ["its files have changed since cs231n grade ran"]
    if record.checks != ledger.checks:
        return ["the checks have changed since cs231n grade ran on it"]
    return []


def _arrivals(ledger: Ledger, student: str) -> dict[str, Arrival]:
    """Return when the student handed in each assignment, whether or not it has been graded yet."""
    sql = """SELECT a.name, s.timestamp, s.extension FROM submitted_assignment s
             JOIN assignment a ON a.id = s.assignment_id WHERE s.student_id = ?"""
    arrivals = {}
    for name, time, extension in ledger.book.db.execute(sql, (student,)):
        # SQLAlchemy keeps an interval as that long after the epoch.
        granted = datetime.fromisoformat(extension) - datetime(1970, 1, 1) if extension else timedelta()
        arrivals[name] = Arrival(time and datetime.fromisoformat(time).replace(tzinfo=UTC), granted)
    for name in ledger.course.settings.assignments.keys() - arrivals.keys():
        with suppress(ValueError, OSError):
            arrivals[name] = Arrival(read_timestamp(ledger.course.root / "submitted" / student / name))
    return arrivals


def class_warnings(course: Course, assignment: str, students: Sequence[str]) -> list[str]:
    """Return what staff should know of people who are not among `students`, those who handed something in."""
    entries = read_record(course.root, assignment).students
    warnings = []
    if missing := sorted(entries.keys() - set(students)):
        warnings.append(f"Nothing was handed in by {', '.join(missing)}.")
    known = {*students, *entries, *(folder.name for folder in (course.root / "submitted").glob("*"))}
    tables = {
        f"assignments.{assignment}.extensions": course.settings.policy(assignment).extensions.keys(),
        "late.extra_days": course.settings.late.extra_days.keys(),
    }
    for key, named in tables.items():
        if unknown := sorted(named - known):
            warnings.append(f"In course.toml, {key} names {', '.join(unknown)}, but no student has that id.")
    return warnings
