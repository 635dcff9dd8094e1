"""`cs231n init`, `release`, `start` and `demo`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Data(StrEnum):
    real = "real"
    shapes = "shapes"


Assignment = Annotated[str, typer.Argument(help="assignment1, assignment2 or assignment3.")]
DataOption = Annotated[Data, typer.Option(help="real: CIFAR-10 and Flickr8k. shapes: built in, no download.")]
SolveEarlier = Annotated[
    bool, typer.Option("--solve-earlier", help="Include earlier assignments' library solved.")
]


def init(
    course: Annotated[Path, typer.Argument(help="The folder to create.")], data: DataOption = Data.real
) -> None:
    """Create an nbgrader course folder with the three assignments."""
    from autograder.course.create import create_course

    create_course(course, data.value)
    print(f"Created {course}, on {data.value} data. Its source/ and private/ hold the solutions.")
    print("Next, in that folder: cs231n release assignment1")


def release(assignment: Assignment, solve_earlier: SolveEarlier = False) -> None:
    """Write release/ASSIGNMENT/, the folder that students receive."""
    from autograder.course import Course
    from autograder.release import run

    course = Course.find()
    run.release(course, assignment, solve_earlier)
    print(f"Wrote release/{assignment}/. Hand out that whole folder.")
    if solved := course.manifest(assignment).solved:
        print(f"It holds the solutions of {' and '.join(solved)}, so wait until late work is in.")


def start(
    assignment: Assignment,
    folder: Annotated[Path, typer.Argument(help="The folder to create.")],
    data: DataOption = Data.real,
    solve_earlier: SolveEarlier = False,
) -> None:
    """Create a student's folder, to learn alone."""
    from autograder.release import run

    run.start(assignment, folder, data.value, solve_earlier)
    print(f"Created {folder}. Its README.md says how to begin.")


def demo(folder: Annotated[Path, typer.Argument(help="The course folder to create.")] = Path("demo")) -> None:
    """Release Assignment 1, grade a generated class, and show the scores."""
    from autograder.demo.run import run_demo

    run_demo(folder)
