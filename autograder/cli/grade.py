"""`cs231n grade`."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from autograder.grading.run import Summary

SHOWN = 20  # lines of each list; the rest are in a file or in the export


def grade(
    assignment: Annotated[str, typer.Argument(help="Such as assignment1.")],
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, help="Submissions at a time. [default: one for each core]"),
    ] = None,
    students: Annotated[
        list[str] | None,
        typer.Option("--student", metavar="ID", help="Grade this student alone. Repeatable."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Redo unchanged submissions too. Marks and comments are kept.")
    ] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run submitted code unconfined, with all your rights.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the code on this dask.distributed cluster.")
    ] = None,
) -> None:
    """Grade submitted/, and write the gradebook, autograded/ and feedback/."""
    from tqdm import tqdm

    from autograder.course import Course
    from autograder.grading.run import grade_assignment

    bars: list[tqdm] = []

    def progress(done: int, total: int) -> None:
        if not bars:
            interval = 0.2 if sys.stderr.isatty() else 10
            bars.append(
                tqdm(total=total, desc="Grading", unit=" submissions", mininterval=interval, smoothing=0.05)
            )
        bars[0].update(done - bars[0].n)

    try:
        summary = grade_assignment(
            Course.find(),
            assignment,
            jobs=jobs,
            students=students or (),
            force=force,
            sandbox=not no_sandbox,
            scheduler=scheduler,
            progress=progress,
            say=lambda message: tqdm.write(message, file=sys.stderr),
        )
    finally:
        for bar in bars:
            bar.close()
    print_summary(summary, assignment)
    raise typer.Exit(1 if summary.failed else 0)


def print_summary(summary: "Summary", assignment: str) -> None:
    from statistics import median

    from autograder.grading.pages import number

    counts = {"graded": summary.scored, "updated without running code": summary.rebuilt}
    done = [f"{count} {what}" for what, count in counts.items() if count]
    print(f"{assignment}: {', '.join([*done, f'{summary.unchanged} unchanged'])}.")
    if scores := sorted(summary.scores.values()):
        low, middle, high, most = map(number, (scores[0], median(scores), scores[-1], summary.max_score))
        print(f"Scores so far, out of {most}: lowest {low}, median {middle}, highest {high}.")
    staff = f"staff/{assignment}"
    _section("Moved", [str(move) for move in summary.moves], f"{staff}/regrades.txt")
    flags = [f"{student}: {' '.join(flags)}" for student, flags in summary.flags.items()]
    _section("For a person to look at", flags, f"`cs231n export {assignment} --format json`")
    print(f"\nFeedback is in feedback/STUDENT/{assignment}/feedback.html.")
    if summary.unfinished:
        print(
            f"Not final yet: {len(summary.unfinished)}. `cs231n export {assignment}` names what is left.\n"
            f"Mark written answers in formgrader. Model answers and rubrics are in {staff}/answers.html."
        )
    for warning in summary.warnings:
        print(printable(warning), file=sys.stderr)
    for student, reason in summary.failed.items():
        print(printable(f"The grader failed, and recorded no zero, for {student}: {reason}"), file=sys.stderr)


def printable(line: str) -> str:
    """File names and error messages must not be able to send commands to the terminal."""
    return "".join(char if char.isprintable() else " " for char in line)


def _section(title: str, lines: Sequence[str], rest: str) -> None:
    if lines:
        print(f"\n{title} ({len(lines)}):")
    for line in lines[:SHOWN]:
        print(f"  {printable(line[:400])}{'...' * (len(line) > 400)}")
    if len(lines) > SHOWN:
        print(f"  and {len(lines) - SHOWN} more; see {rest}.")
