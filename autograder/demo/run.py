"""`cs231n demo`: the whole path, on a course that is made for the purpose."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.table import Table

from autograder.checker.errors import UserError
from autograder.checker.report import WORDS
from autograder.checker.result import ExerciseResult
from autograder.course import Course
from autograder.course.create import create_course
from autograder.grading.final import final_grades
from autograder.grading.run import grade_assignment
from autograder.release.run import release
from autograder.sandbox import probe

from .students import make_class

ASSIGNMENT = "assignment1"
MARKER = ".made-by-cs231n-demo"  # only a folder with this file is ever replaced


def train_models(course: Course) -> Path:
    """Return the folder of the trained models."""
    environment = os.environ | {"PYTHONPATH": str(course.private), "CS231N_DATASET": "shapes"}
    script = Path(__file__).with_name("quick_models.py")
    done = subprocess.run(
        [sys.executable, "-BP", script], env=environment, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise UserError(f"The models could not be trained: {done.stderr.strip().rpartition(os.linesep)[2]}")
    return course.private / "models"


def run_demo(folder: Path) -> None:
    if (folder / MARKER).is_file():
        shutil.rmtree(folder)
    course = create_course(folder, "shapes")
    (folder / MARKER).touch()
    # One submission loops for ever, and the demo need not wait long for it.
    (folder / "course.toml").write_text(
        (folder / "course.toml").read_text(encoding="utf-8").replace("cpu_seconds = 10", "cpu_seconds = 2"),
        encoding="utf-8",
    )
    print(f"Releasing Assignment 1 to {folder / 'release' / ASSIGNMENT} ...", flush=True)
    release(course, ASSIGNMENT)

    print("Generating a class, and training its models ...", flush=True)
    students = make_class(course, ASSIGNMENT)
    models = train_models(course)
    for student in students:
        if not student.endswith(("empty", "half-done")):
            shutil.copytree(models, folder / "submitted" / student / ASSIGNMENT / "models")

    escapes = probe([course.private])
    if escapes:
        print(f"{escapes[0]}\nThe demo wrote these submissions itself, so it runs them unconfined.")
    print(f"Grading {len(students)} submissions{'' if escapes else ', confined'} ...\n", flush=True)
    summary = grade_assignment(course, ASSIGNMENT, sandbox=not escapes)
    for student, failure in summary.failed.items():
        raise UserError(f"The grader failed on {student}: {failure}")
    Console(markup=False).print(score_table(course))
    print(
        "\nWritten answers, worth 20 more points, wait for a person.\n"
        f"Feedback, for example:  {folder / 'feedback' / students[3] / ASSIGNMENT / 'feedback.html'}\n"
        f"Next, in {folder}:  cs231n export {ASSIGNMENT} --format csv"
    )


def reason(result: ExerciseResult) -> str:
    if result.status == "not_attempted":
        return WORDS[result.status]
    return result.mistake or result.message.splitlines()[0].partition(" at cs231n_lib")[0]


def score_table(course: Course) -> Table:
    table = Table("Submission", "Autograded", "First thing to mend", box=None)
    for grade in final_grades(course, ASSIGNMENT):
        lost = [exercise for exercise in grade.result.exercises if exercise.score < exercise.max_score]
        first = f"{lost[0].id.rpartition('.')[2]}: {reason(lost[0])}" if lost else ""
        table.add_row(grade.student, f"{grade.result.score:5.1f} / {grade.result.max_score:g}", first)
    return table
