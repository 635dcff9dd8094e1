"""`cs231n grade`: decides what needs doing, has it done, and is the only writer of the gradebook."""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.checker.errors import UserError
from autograder.course import Course
from autograder.grading import files
from autograder.grading.answer_key import write_answer_key
from autograder.grading.feedback import write_feedback
from autograder.grading.final import Ledger, class_warnings, everyone, open_ledger, settle, settle_all
from autograder.grading.gradebook import store, transaction
from autograder.grading.job import Job, Plan, failure, is_current, make_plan, write_record
from autograder.grading.moves import Move, find_move, save_standings
from autograder.grading.outline import read_outline
from autograder.grading.record import Record
from autograder.grading.workers import Outcomes, run_here, run_in_processes
from autograder.sandbox import probe

SAVE_SECONDS = 1.0  # about the most finished work that a crash can cost


@dataclass
class Summary:
    """What a run did. Each dict is by student."""

    scored: int = 0  # submissions whose code was run
    rebuilt: int = 0  # those whose scores stood, but whose notebooks were written again
    unchanged: int = 0
    max_score: float = 0.0
    scores: dict[str, float] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    flags: dict[str, list[str]] = field(default_factory=dict)
    unfinished: dict[str, list[str]] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)  # the grader's own failures
    warnings: list[str] = field(default_factory=list)


def grade_assignment(
    course: Course,
    assignment: str,
    *,
    jobs: int | None = None,
    students: Sequence[str] = (),
    force: bool = False,
    sandbox: bool = True,
    scheduler: str | None = None,
    feedback: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
    say: Callable[[str], None] = lambda message: None,
) -> Summary:
    """Grade `students`, or everyone, redoing only what has changed unless `force` is set."""
    summary = Summary()
    try:
        with _only_grader(course.root, say):
            outline = read_outline(course, assignment)
            chosen = _choose(course.root, assignment, students)
            plan = make_plan(course, outline, sandbox)
            with open_ledger(course, outline, plan.kit.fingerprint) as ledger:
                todo = [student for student in chosen if force or not _is_done(ledger, plan, student)]
                summary.unchanged = len(chosen) - len(todo)
                if todo:
                    queue = (Job(student, None if force else ledger.book.record(student)) for student in todo)
                    with (
                        _runners(plan, jobs, len(todo), scheduler, say) as (together, alone),
                        closing(_with_second_chances(plan, together(queue), alone)) as outcomes,
                    ):
                        progress(0, len(todo))
                        _save_all(ledger, outcomes, summary, lambda done: progress(done, len(todo)))
                known = everyone(ledger)
                _report(ledger, chosen if students else known, summary, feedback)
            write_answer_key(course, outline)
    except OSError as error:
        raise UserError(
            f"Grading stopped at {error.filename or course.root}: {error.strerror or error}. "
            "Finished work and all marks are safe. "
            "Check the disk's free space and the permissions, then run the command again."
        ) from None
    summary.warnings = class_warnings(course, assignment, known)
    if plan.kit.changed_since_release:
        summary.warnings.append(
            f"private/ has changed since the release. Run `cs231n release {assignment}`, "
            "so that students check against the same cases."
        )
    return summary


def _choose(root: Path, assignment: str, students: Sequence[str]) -> list[str]:
    present = files.submitters(root, assignment)
    for student in sorted(set(students) - set(present)):
        raise UserError(f"There is no submitted/{student}/{assignment}. Check the student's id.")
    if not present:
        raise UserError(
            f"submitted/ has nothing for {assignment}. Run `cs231n collect {assignment} PATH` first."
        )
    return sorted(set(students)) or present


@contextmanager
def _only_grader(root: Path, say: Callable[[str], None]) -> Iterator[None]:
    with ExitStack() as stack:
        lock = FileLock(root / ".grading.lock")
        try:
            stack.enter_context(lock.acquire(timeout=0))
        except Timeout:
            say("Another grader is at work in this course. Waiting for it to finish.")
            stack.enter_context(lock)
        yield


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _is_done(ledger: Ledger, plan: Plan, student: str) -> bool:
    record = ledger.book.record(student)
    return record is not None and is_current(plan, student, record)


Runner = Callable[[Iterable[Job]], Outcomes]


@contextmanager
def _runners(
    plan: Plan, jobs: int | None, count: int, scheduler: str | None, say: Callable[[str], None]
) -> Iterator[tuple[Runner, Runner]]:
    """Give two ways to run jobs: many at once, and one at a time."""
    if scheduler:
        from autograder.grading.cluster import WIDTH, connect

        with connect(plan, scheduler, say) as cluster:
            yield partial(cluster.run, width=jobs or WIDTH), partial(cluster.run, width=1)
        return
    if plan.sandbox and (escapes := probe(plan.kit.secrets)):
        raise UserError(
            f"Grading did not start. {' '.join(escapes)} "
            "Grade on another machine, or give --no-sandbox if you trust every submission."
        )
    width = min(jobs or _cores(), count)
    if width == 1:
        yield partial(run_here, plan), partial(run_here, plan)
    else:
        yield partial(run_in_processes, plan, width=width), partial(run_in_processes, plan, width=1)


def _with_second_chances(
    plan: Plan, outcomes: Outcomes, alone: Runner
) -> Generator[tuple[str, Record, bool], None, None]:
    """Hold back whatever a busy machine may have caused, and run it again when all else is done."""
    again = []
    with closing(outcomes):
        for job, done in outcomes:
            if done is None or (done[1] and any(exercise.stalled for exercise in done[0].result.exercises)):
                again.append(job)
            else:
                yield job.student, *done
    if not again:
        return
    with closing(alone(again)) as outcomes:
        for job, done in outcomes:
            if done is None:
                result = failure(
                    plan, "the process that was grading it died twice, perhaps for lack of memory"
                )
                signature = files.signature(plan.folder("submitted", job.student))
                done = write_record(plan, job, result, None, signature, ""), False
            yield job.student, *done


def _save_all(
    ledger: Ledger,
    outcomes: Iterator[tuple[str, Record, bool]],
    summary: Summary,
    tick: Callable[[int], None],
) -> None:
    unsaved: dict[str, Record] = {}

    def save() -> None:
        with transaction(ledger.book.db):
            for student, record in unsaved.items():
                entry = ledger.collected.get(student)
                store(ledger.book, student, record, (entry and entry.name) or "")
                settle(ledger, student)
        unsaved.clear()

    saved_at = time.monotonic()
    try:
        for done, (student, record, scored) in enumerate(outcomes, start=1):
            unsaved[student] = record
            summary.scored += scored
            summary.rebuilt += not scored
            if time.monotonic() - saved_at > SAVE_SECONDS:
                save()
                saved_at = time.monotonic()
            tick(done)
    finally:
        save()


def _report(ledger: Ledger, students: list[str], summary: Summary, feedback: bool) -> None:
    """Write the feedback pages, and note for staff who moved and who needs a person."""
    root, book = ledger.course.root, ledger.book
    standings = {}
    for settled in settle_all(ledger, students):
        grade, student = settled.grade, settled.grade.student
        summary.max_score = grade.max_score
        if grade.flags:
            summary.flags[student] = grade.flags
        if grade.unfinished:
            summary.unfinished[student] = grade.unfinished
        if not settled.record:
            continue
        summary.scores[student] = grade.score
        if errors := [e for e in settled.record.result.exercises if e.status == "grader_error"]:
            summary.failed[student] = f"{errors[0].id}: {' '.join(errors[0].flags) or errors[0].message}"
        if feedback:
            write_feedback(root, grade)
        move, standing = find_move(book, settled)
        summary.moves += [move] if move else []
        if standing:
            standings[student] = standing
    if summary.moves:
        # Logged first: a crash may then report a move twice, but never hide one.
        path = files.staff_folder(root, book.outline.assignment) / "regrades.txt"
        with path.open("a", encoding="utf-8") as log:
            log.writelines(f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC  {move}\n" for move in summary.moves)
    with transaction(book.db):
        save_standings(book, standings)
