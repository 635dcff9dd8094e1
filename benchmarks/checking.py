"""Time what a student and an instructor wait for: checks in a kernel, and the commands.

python -m benchmarks.checking
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from autograder.course import Course
from autograder.demo import solved_folder

CS231N = Path(sys.executable).with_name("cs231n")
TIME_CHECKS = """
import json, time
from autograder import check
times = {{}}
for id in {ids}:
    start = time.perf_counter()
    check(id)
    times[id] = time.perf_counter() - start
"""


def seconds(*command: str | os.PathLike[str], cwd: Path, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=cwd, capture_output=True)
        times.append(time.perf_counter() - start)
        assert not done.stderr, done.stderr
    return statistics.median(times)


def checks_in_a_kernel(folder: Path, ids: list[str]) -> dict[str, float]:
    sources = [
        "%load_ext autograder\nimport time; time.sleep(1)",
        TIME_CHECKS.format(ids=ids),
        "print(json.dumps(times))",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    return json.loads(notebook.cells[-1].outputs[0].text)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print(f"cs231n --help: {seconds(CS231N, '--help', cwd=scratch, repeats=5):.2f} s")
        print(f"cs231n init: {seconds(CS231N, 'init', 'course', '--data', 'shapes', cwd=scratch):.2f} s")
        course = Course(scratch / "course")
        for assignment in course.assignments:
            release = seconds(CS231N, "release", assignment, cwd=course.root)
            folder = solved_folder(course, assignment, scratch / assignment)
            whole = seconds(sys.executable, "-m", "autograder", "check", cwd=folder, repeats=3)
            ids = [id for id in course.manifest(assignment).exercises if not id.endswith("_model")]
            times = checks_in_a_kernel(folder, ids)
            slowest = max(times, key=lambda id: times[id])
            print(
                f"{assignment}: release {release:.1f} s; check of {len(ids)} exercises {whole:.2f} s; "
                f"check in a notebook: median {statistics.median(times.values()):.3f} s, "
                f"slowest {times[slowest]:.3f} s ({slowest})"
            )


if __name__ == "__main__":
    main()
