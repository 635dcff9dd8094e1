"""`cs231n feedback`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autograder.checker.errors import UserError
from autograder.cli.course import Assignment
from autograder.cli.grade import printable


class Format(StrEnum):
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    exchange = "exchange"
    plain = "plain"


BY_HAND = "Each page is named after its student's id."
NEXT = {
    "canvas": "On the assignment's page in Canvas, choose Re-Upload Submissions.",
    "moodle": "In Moodle, choose Upload multiple feedback files in a zip.",
    "exchange": "Once they are in the exchange's COURSE/feedback/, `nbgrader fetch_feedback` finds them.",
}


def feedback(
    assignment: Assignment,
    format: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="[default: as the work came]")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .zip or a folder. [default: staff/ASSIGNMENT/feedback.zip]"),
    ] = None,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Include pages whose marking is not finished.")
    ] = False,
) -> None:
    """Bundle the final feedback pages, named so that the LMS or nbgrader's exchange can return them."""
    from autograder.course import Course
    from autograder.grading.files import staff_folder
    from autograder.returning.bundle import plan_bundle, save

    course = Course.find()
    bundle = plan_bundle(course, assignment, format and format.value, unfinished)
    if bundle.left_out:
        print(f"Left out ({len(bundle.left_out)}):", file=sys.stderr)
    for student, reason in sorted(bundle.left_out.items()):
        print(printable(f"  {student}: {reason}."), file=sys.stderr)
    if not bundle.names:
        raise UserError("There is no page to return. Finish marking, or see --unfinished and --format plain.")
    output = output or staff_folder(course.root, assignment) / "feedback.zip"
    save(bundle.pages(), output)
    count = len({grade.student for grade in bundle.names.values()})
    print(f"Wrote the feedback of {count} student{'s' * (count != 1)} to {output}.")
    print(NEXT.get(bundle.format, BY_HAND))
