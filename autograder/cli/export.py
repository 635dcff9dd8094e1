"""`cs231n export`."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.checker.errors import UserError
from autograder.cli.grade import SHOWN, printable

if TYPE_CHECKING:
    from autograder.grading.grades import FinalGrade


class Format(StrEnum):
    json = "json"
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"


def export(
    assignment: Annotated[str, typer.Argument(help="Such as assignment1.")],
    format: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.csv,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="[default: standard output]"),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The LMS's own sheet, to fill in. Optional for Canvas."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The assignment's title in Canvas or Blackboard.")
    ] = None,
    scale: Annotated[bool, typer.Option("--scale", help="Scale scores to the sheet's maximum.")] = False,
) -> None:
    """Write the final scores, with marks from formgrader and late penalties, and name what is unfinished."""
    from autograder.course import Course
    from autograder.grading.export import to_csv, to_json
    from autograder.grading.final import class_warnings, final_grades
    from autograder.returning.filling import fill

    plain = format in (Format.json, Format.csv)
    if plain and (sheet or column or scale):
        raise UserError("--sheet, --column and --scale need --format canvas, moodle or blackboard.")
    if sheet and output and output.exists() and sheet.exists() and output.samefile(sheet):
        raise UserError(
            f"That would overwrite {sheet}, your record of the LMS's grades. Choose another name."
        )
    course = Course.find()
    grades = final_grades(course, assignment)
    if not any(grade.graded for grade in grades):
        raise UserError(f"Nothing has been graded for {assignment}. Run `cs231n grade {assignment}` first.")
    if plain:
        deliver((to_json if format is Format.json else to_csv)(grades).encode(), output)
    else:
        filled = fill(course.root, grades, format.value, sheet, column, scale)
        deliver(filled.text.encode(), output)
        print(*map(printable, filled.remarks), sep="\n", file=sys.stderr)
    name_unfinished(grades)
    for warning in class_warnings(course, assignment, [grade.student for grade in grades]):
        print(printable(warning), file=sys.stderr)
    raise typer.Exit(1 if any(grade.grader_failed for grade in grades) else 0)


def deliver(data: bytes, output: Path | None) -> None:
    from autograder.grading.files import write

    try:
        if output is None:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        elif output.exists() and not output.is_file():
            output.write_bytes(data)
        else:
            write(output.resolve(), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"Cannot write {output or 'the export'}: {error.strerror}.") from None


def name_unfinished(grades: Sequence["FinalGrade"]) -> None:
    waiting = [grade for grade in grades if grade.unfinished]
    if waiting:
        print(f"Not final: {len(waiting)} of {len(grades)} grades.", file=sys.stderr)
    for grade in waiting[:SHOWN]:
        more = f"; and {len(grade.unfinished) - 3} more" * (len(grade.unfinished) > 3)
        print(printable(f"  {grade.student}: {'; '.join(grade.unfinished[:3])}{more}"), file=sys.stderr)
    if len(waiting) > SHOWN:
        print(
            f"  and {len(waiting) - SHOWN} more students; the JSON and CSV exports name them all.",
            file=sys.stderr,
        )
