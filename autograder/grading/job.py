"""Grades one submission: scores its code, and rebuilds its notebooks in `autograded/`."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.checker.result import ExerciseResult, Result
from autograder.course import Course
from autograder.grading import files
from autograder.grading.lateness import read_timestamp
from autograder.grading.notebooks.finding import Found, find_versions
from autograder.grading.notebooks.matching import Template
from autograder.grading.notebooks.reading import valid_text
from autograder.grading.notebooks.rebuild import rebuild
from autograder.grading.outline import Outline
from autograder.grading.record import Record
from autograder.scoring import Kit, Submission, prepare, read_submission


@dataclass(frozen=True)
class Plan:
    """What every job of one run shares."""

    root: Path
    outline: Outline
    templates: dict[str, Template]
    kit: Kit
    sandbox: bool

    def folder(self, stage: str, student: str) -> Path:
        return self.root / stage / student / self.outline.assignment


@dataclass(frozen=True)
class Job:
    student: str
    previous: Record | None  # its scores stand if the code and the checks are the same


def make_plan(course: Course, outline: Outline, sandbox: bool) -> Plan:
    kit = prepare(course, outline.assignment)
    # Optional exercises are scored out of one, so that the course can give them points later.
    kit = replace(kit, points={name: points or 1.0 for name, points in kit.points.items()})
    templates = {name: Template(notebook["cells"]) for name, notebook in outline.notebooks.items()}
    return Plan(course.root, outline, templates, kit, sandbox)


def is_current(plan: Plan, student: str, record: Record) -> bool:
    rebuilt = [
        (plan.folder("autograded", student) / f"{name}.ipynb", size) for name, size in record.sizes.items()
    ]
    return (
        (record.checks, record.outline) == (plan.kit.fingerprint, plan.outline.digest)
        and not record.failed
        and record.files == files.signature(plan.folder("submitted", student))
        and all(path.is_file() and path.stat().st_size == size for path, size in rebuilt)
    )


def run_job(plan: Plan, job: Job, score: Callable[[Submission], Result]) -> tuple[Record, bool]:
    """Return the new record, and whether any code was run for it. It raises only what must stop the run."""
    folder, previous = plan.folder("submitted", job.student), job.previous
    # Taken before anything is read, so that a file which changes meanwhile is graded again next time.
    signature = files.signature(folder)
    found, code, scored = None, "", False
    try:
        listing = files.list_files(folder)
        found = find_versions(folder, listing, plan.templates)
        submission = read_submission(plan.kit, folder / library_home(listing))
        code = submission.digest
        if (
            previous
            and not previous.failed
            and (previous.code, previous.checks) == (code, plan.kit.fingerprint)
        ):
            result = previous.result
        else:
            result, scored = _encodable(score(submission)), True
    except UserError:
        raise
    except Exception as error:  # one student's trouble must not stop the class
        result = failure(plan, f"{type(error).__name__}: {error}")
    return write_record(plan, job, result, found, signature, code), scored


def failure(plan: Plan, reason: str) -> Result:
    """Return the result of a submission that could not be graded. The reason is for staff."""
    exercises = [
        ExerciseResult(name, "grader_error", 0.0, points, "The grader failed, which is no fault of yours.")
        for name, points in plan.kit.points.items()
    ]
    return Result([replace(first, flags=[valid_text(reason)]) for first in exercises[:1]] + exercises[1:])


def write_record(
    plan: Plan, job: Job, result: Result, found: Found | None, signature: str, code: str
) -> Record:
    """Write the notebooks and return their record. `found` is None if the folder could not be read."""
    folder, destination = plan.folder("submitted", job.student), plan.folder("autograded", job.student)
    results = {exercise.id: exercise for exercise in result.exercises}
    answers, notes, sizes = {}, [], {}
    for name, template in plan.templates.items():
        rebuilt = rebuild(plan.outline, name, template, found or Found({}, ["(unreadable)"]), results)
        files.write(destination / f"{name}.ipynb", rebuilt.data)
        answers.update(rebuilt.answers)
        notes += rebuilt.notes
        sizes[name] = len(rebuilt.data)
    time = None
    if found:
        files.copy_receipts(folder, destination)
        try:
            time = read_timestamp(folder)
        except ValueError:
            notes.append("timestamp.txt holds no readable time, so the work counts as on time.")
    elif job.previous:
        answers = job.previous.answers
    stamp = time.isoformat() if time else None
    return Record(
        result, answers, notes, stamp, signature, code, plan.kit.fingerprint, plan.outline.digest, sizes
    )


def library_home(listing: files.Listing) -> str:
    """Return the subfolder that holds the library, if the work was handed in inside exactly one."""
    homes = {f"/{name}".partition("/cs231n_lib/")[0] for name in listing if "/cs231n_lib/" in f"/{name}"}
    if len(homes) > 1 and "" not in homes:
        raise ValueError(f"there are several copies of cs231n_lib, in {', '.join(sorted(homes))}; keep one")
    return min(homes, default="").lstrip("/")


def _encodable(result: Result) -> Result:
    """Messages can quote submitted code, which may raise any string at all."""
    return Result.from_json(json.loads(valid_text(json.dumps(result.to_json(), ensure_ascii=False))))
