"""Time `cs231n grade`, a regrade and an export, beside the floor of unmodified `nbgrader autograde`.

    python benchmarks/grading.py assignment1 assignment2 assignment3
    python benchmarks/grading.py assignment1 --students 300 3000 --peer-students 0
    python benchmarks/grading.py assignment1 --models

Every submission is distinct and complete, with the figures of the executed notebooks, and is confined.
nbgrader gets as many notebooks for each student, which only import NumPy and pyplot. It is slow, so it is
timed on one student and on --peer-students, and the line through those two times is extended to the class.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat

from autograder.course.create import create_course
from autograder.demo import make_class
from autograder.demo.run import train_models
from autograder.grading.final import final_grades
from autograder.release.run import release

# Reports the coordinator's own peak memory, since getrusage would count this process's as well.
CS231N = """
import atexit, pathlib, sys
from autograder.cli import main
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text("utf-8"), file=sys.stderr))
main()
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    errors: str


def timed(folder: Path, *arguments: str) -> Timing:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return Timing(time.perf_counter() - start, done.stderr)


def peer_seconds(root: Path, notebooks: int, students: int) -> float:
    cell = nbformat.v4.new_code_cell("import numpy\nimport matplotlib.pyplot")
    marks = {"grade": True, "solution": False, "locked": True, "task": False, "points": 1}
    cell.metadata["nbgrader"] = marks | {"grade_id": "imports", "schema_version": 3}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (root / "source" / "floor").mkdir(parents=True)
    for number in range(notebooks):
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
        nbformat.write(notebook, root / "source" / "floor" / f"n{number}.ipynb")
    timed(root, "-m", "nbgrader", "generate_assignment", "floor")
    for number in range(students):
        shutil.copytree(root / "release" / "floor", root / "submitted" / f"s{number}" / "floor")
    return timed(root, "-m", "nbgrader", "autograde", "floor").seconds


def measure(scratch: Path, assignment: str, options: argparse.Namespace) -> None:
    for count in options.students:
        course = create_course(scratch / "course", options.data)
        notebooks = len(list(release(course, assignment).glob("*.ipynb")))
        models = train_models(course) if options.models == "train" else options.models
        for student in make_class(course, assignment, ["right"], count):
            if models:
                shutil.copytree(models, course.root / "submitted" / student / assignment / "models")

        jobs = ["--jobs", str(options.jobs)] if options.jobs else []
        first = timed(course.root, "-c", CS231N, "grade", assignment, *jobs)
        again = timed(course.root, "-c", CS231N, "grade", assignment, *jobs)
        export = timed(course.root, "-c", CS231N, "export", assignment, "--format", "json")
        scores = {grade.result.score for grade in final_grades(course, assignment)}
        if len(scores) != 1:
            raise SystemExit(f"The same solution got different scores: {scores}")
        shutil.rmtree(course.root)

        print(f"{assignment}, {count} submissions of {notebooks} notebooks, {scores.pop():g} points each")
        megabytes = int(first.errors.rpartition("VmHWM:")[2].split()[0]) / 1024
        print(
            f"  grade     {first.seconds:7.1f} s  {count / first.seconds:.1f} a second, "
            f"coordinator {megabytes:.0f} MB"
        )
        print(f"  unchanged {again.seconds:7.1f} s\n  export    {export.seconds:7.1f} s", flush=True)
        if (few := min(options.peer_students, count)) > 1:
            one, several = (peer_seconds(scratch / f"peer-{count}-{n}", notebooks, n) for n in (1, few))
            peer = one + (several - one) * (count - 1) / (few - 1)
            basis = "measured" if few == count else f"extended from {few} students"
            print(f"  nbgrader  {peer:7.1f} s  {basis}: {peer / first.seconds:.1f} times as long", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("assignments", nargs="*", default=["assignment1"])
    parser.add_argument("--students", type=int, nargs="+", default=[300], help="class sizes")
    parser.add_argument("--peer-students", type=int, default=4, help="0 leaves nbgrader out")
    parser.add_argument(
        "--models",
        nargs="?",
        const="train",
        metavar="FOLDER",
        help="hand in these saved models, or the demo's for Assignment 1",
    )
    parser.add_argument(
        "--data", choices=["shapes", "real"], default="shapes", help="what those were trained on"
    )
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    # nbgrader runs `alembic` and `python` by name.
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for assignment in options.assignments:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), assignment, options)


if __name__ == "__main__":
    main()
