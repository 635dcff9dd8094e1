"""`cs231n report`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.course import Assignment
from autograder.cli.export import deliver


def report(
    assignment: Assignment,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", dir_okay=False, help="[default: staff/ASSIGNMENT/report.html]"
        ),
    ] = None,
    pairs: Annotated[
        int, typer.Option(min=0, max=500, help="Similar pairs to show. 0 skips the comparison.")
    ] = 20,
) -> None:
    """Write one offline page for staff: scores, hard exercises, common mistakes, flags and similar code."""
    from autograder.course import Course
    from autograder.grading.files import staff_folder
    from autograder.report.page import render_report

    course = Course.find()
    page = render_report(course, assignment, pairs)
    output = output or staff_folder(course.root, assignment) / "report.html"
    deliver(page.encode("utf-8", "replace"), output)
    if output.is_file():
        print(f"Wrote {output}. It holds students' code and names, so it is for staff alone.")
