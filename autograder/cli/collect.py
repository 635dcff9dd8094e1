"""`cs231n collect`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, cast

import typer

from autograder.cli.course import Assignment


class Source(StrEnum):
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    gradescope = "gradescope"
    exchange = "exchange"
    folder = "folder"


def collect(
    assignment: Assignment,
    path: Annotated[Path, typer.Argument(help="An LMS's download, an exchange's inbound/, or a folder.")],
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV of id, name, email, lms_id, group. Remembered.")
    ] = None,
    lms: Annotated[Source | None, typer.Option(help="[default: known by the files' names]")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take even uploads that were collected before, or are older.")
    ] = False,
) -> None:
    """Turn an LMS download or a folder into submitted/STUDENT/ASSIGNMENT/. Earlier work is kept."""
    from autograder.course import Course
    from autograder.intake.collect import collect_download
    from autograder.intake.record import Lms
    from autograder.intake.report import report

    source = cast(Lms, lms.value) if lms else None
    print(report(collect_download(Course.find(), assignment, path, roster, lms=source, force=force)))
