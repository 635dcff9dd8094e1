"""`cs231n gradescope`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.course import Assignment
from autograder.cli.export import deliver


class Visibility(StrEnum):
    visible = "visible"
    after_due_date = "after_due_date"
    after_published = "after_published"
    hidden = "hidden"


def gradescope(
    assignment: Assignment,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            dir_okay=False,
            help="[default: staff/ASSIGNMENT/autograder.zip]",
        ),
    ] = None,
    visibility: Annotated[
        Visibility, typer.Option(help="When students see their results on the hidden cases.")
    ] = Visibility.after_due_date,
) -> None:
    """Build a Gradescope autograder that scores code and saved models as `cs231n grade` does."""
    from autograder.course import Course
    from autograder.gradescope.build import build_zip, make_package
    from autograder.grading.files import staff_folder
    from autograder.grading.pages import number

    course = Course.find()
    package = make_package(course, assignment, visibility.value)
    data = build_zip(course, package)
    output = output or staff_folder(course.root, assignment) / "autograder.zip"
    deliver(data, output)
    print(f"Wrote {output} ({len(data) / 1e6:.1f} MB). It holds the solutions: give it to Gradescope alone.")
    print(f"Set the autograder's points to {number(sum(package.kit.points.values()))}.")
    if package.kit.changed_since_release:
        print(
            f"private/ has changed since the release. Run `cs231n release {assignment}` and build again.",
            file=sys.stderr,
        )
