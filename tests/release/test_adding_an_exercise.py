"""Follows docs/instructors.md, with the code that it shows."""

import json
import re
import shutil
from pathlib import Path

import nbformat

from tests.working import check, run, write_function

GUIDE = Path(__file__).parents[2] / "docs/instructors.md"


def test_an_added_exercise_is_released_checked_and_graded(course):
    function, declaration, cell = re.findall(
        r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL
    )
    with (course.private / "cs231n_lib/preprocessing.py").open("a", encoding="utf-8") as library:
        library.write(f"\n\n{function}")
    (course.private / "exercises/assignment1/lengths.py").write_text(declaration, encoding="utf-8")
    notebook = nbformat.read(path := course.root / "source/assignment1/6_features.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(cell))
    nbformat.write(notebook, path)
    assert run("cs231n", "release", "assignment1", cwd=course.root).stderr == ""

    work = shutil.copytree(course.release_dir("assignment1"), course.root / "submitted/student01/assignment1")
    assert check(work, "unit_rows")["unit_rows"]["status"] == "not_attempted"
    write_function(work, "preprocessing:unit_rows", "return X / np.linalg.norm(X, axis=0)")
    assert check(work, "unit_rows")["unit_rows"]["hint"] == "The columns have length 1, not the rows."
    write_function(work, "preprocessing:unit_rows", "return X / np.linalg.norm(X, axis=1)[:, None]")
    assert run("cs231n", "grade", "assignment1", cwd=course.root).returncode == 0
    exported = json.loads(run("cs231n", "export", "assignment1", "--format", "json", cwd=course.root).stdout)
    assert [(entry["score"], entry["max_score"]) for entry in exported["submissions"]] == [(2, 102)]
