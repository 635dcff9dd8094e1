"""Time `cs231n grade` beside the floor of unmodified `nbgrader autograde`.

    python -m benchmarks.grading assignment1 assignment2 assignment3
    python -m benchmarks.grading assignment2 --data real --models models

Every submission is distinct and complete, with the figures of the executed notebooks, and is confined. One
class is all right, one has six known mistakes in each submission, and one hands in saved models too.
nbgrader gets as many notebooks for each student, which only import NumPy and pyplot. It is slow, so it is
timed on one student and on --peer-students, and the line through those two times is extended to the class.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import nbformat

from autograder.course import Course
from autograder.course.create import create_course
from autograder.demo import make_class
from autograder.grading.final import final_grades
from autograder.release.run import release
from autograder.scoring import prepare
from benchmarks.commands import cs231n, python


def peer_seconds(root: Path, notebooks: int, students: int) -> float:
    cell = nbformat.v4.new_code_cell("import numpy\nimport matplotlib.pyplot")
    marks = {"grade": True, "solution": False, "locked": True, "task": False, "points": 1}
    cell.metadata["nbgrader"] = marks | {"grade_id": "imports", "schema_version": 3}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (root / "source" / "floor").mkdir(parents=True)
    for number in range(notebooks):
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
        nbformat.write(notebook, root / "source" / "floor" / f"n{number}.ipynb")
    python(root, "-m", "nbgrader", "generate_assignment", "floor")
    for number in range(students):
        shutil.copytree(root / "release" / "floor", root / "submitted" / f"s{number}" / "floor")
    return python(root, "-m", "nbgrader", "autograde", "floor").seconds


def peer_line(scratch: Path, notebooks: int, students: int) -> Callable[[int], float]:
    one, several = (peer_seconds(scratch / f"peer-{n}", notebooks, n) for n in (1, students))
    return lambda count: one + (several - one) * (count - 1) / (students - 1)


def measure(scratch: Path, assignment: str, options: argparse.Namespace) -> None:
    released = create_course(scratch / "released", options.data)
    notebooks = len(list(release(released, assignment).glob("*.ipynb")))
    peer = peer_line(scratch, notebooks, options.peer_students)
    classes = [("right", options.students, []), ("very-mistaken", options.students // 3, [])]
    if options.models:
        classes.append(("right", options.students // 3, list(prepare(released, assignment).models.values())))

    for kind, count, models in classes:
        course = Course(shutil.copytree(released.root, scratch / "course"))
        for student in make_class(course, assignment, [kind], count):
            folder = course.root / "submitted" / student / assignment
            for name in models:
                (folder / name).parent.mkdir(exist_ok=True)
                shutil.copy(options.models / Path(name).name, folder / name)
        seconds = cs231n(course.root, "grade", assignment).seconds
        scores = sorted({grade.result.score for grade in final_grades(course, assignment)})
        if kind == "right" and len(scores) != 1:
            raise SystemExit(f"The same solution got different scores: {scores}")
        shutil.rmtree(course.root)
        print(
            f"{assignment}: {count} {kind}, {len(models)} models, {scores[0]:g} to {scores[-1]:g} points: "
            f"{seconds:.1f} s; nbgrader {peer(count):.0f} s; ratio {peer(count) / seconds:.1f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("assignments", nargs="*", default=["assignment1"])
    parser.add_argument("--students", type=int, default=300, help="the other classes have a third")
    parser.add_argument("--peer-students", type=int, default=8, help="at least 2")
    parser.add_argument("--models", type=Path, metavar="FOLDER", help="as the reference notebooks save them")
    parser.add_argument("--data", choices=["shapes", "real"], default="shapes", help="of those models")
    options = parser.parse_args()
    for assignment in options.assignments:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), assignment, options)


if __name__ == "__main__":
    main()
