"""A small released course, and the things that students and staff do in it."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from nbgrader.api import Gradebook
from typer.testing import CliRunner

from autograder.checker.errors import UserError
from autograder.cli import app
from autograder.course.create import create_course
from autograder.release.run import release

A = "assignment1"
KEPT = {"0_warmup": "warmup", "1_knn": "knn"}


class Classroom:
    def __init__(self, root):
        self.root = root
        self.points = {
            meta["grade_id"]: meta["points"]
            for cell in self.released()["cells"]
            if (meta := cell["metadata"].get("nbgrader", {})).get("grade")
        }
        self.questions = [name for name in self.points if name.startswith("knn-q")]
        self.max_score = sum(self.points.values())
        self.code_points = self.max_score - sum(self.points[name] for name in self.questions)

    def released(self, name="1_knn"):
        return json.loads((self.root / "release" / A / f"{name}.ipynb").read_bytes())

    @staticmethod
    def cell(notebook, grade_id):
        return next(
            c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id
        )

    @staticmethod
    def plain_words(markdown):
        """The longest run of words that Markdown and HTML write alike."""
        return max(re.findall(r"[a-z][a-z ]+", markdown), key=len).strip()

    def answered(self, answers=None):
        """The kNN notebook with "My answer to ID." in each answer cell, unless `answers` has another."""
        notebook = self.released()
        for name in self.questions:
            self.cell(notebook, name)["source"] = (answers or {}).get(name, f"My answer to {name}.")
        return notebook

    def submit(self, student, notebook=None, solved=True, time=None):
        folder = self.root / "submitted" / student / A
        library = self.root / ("private" if solved else f"release/{A}") / "cs231n_lib"
        for name in ("warmup.py", "cross_validation.py", "classifiers/k_nearest_neighbor.py"):
            (folder / "cs231n_lib" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(library / name, folder / "cs231n_lib" / name)
        data = notebook if isinstance(notebook, bytes) else json.dumps(notebook or self.answered()).encode()
        (folder / "1_knn.ipynb").write_bytes(data)
        if time:
            (folder / "timestamp.txt").write_text(time, encoding="utf-8")
        return folder

    def prepend(self, student, function, line):
        """Put a line at the start of one of a student's solved kNN functions."""
        path = self.root / "submitted" / student / A / "cs231n_lib/classifiers/k_nearest_neighbor.py"
        head, name, rest = path.read_text(encoding="utf-8").partition(f"def {function}(")
        path.write_text(head + name + rest.replace("### BEGIN SOLUTION", line, 1), encoding="utf-8")

    def configure(self, text):
        (self.root / "course.toml").write_text(f'format = 1\ndata = "shapes"\n{text}', encoding="utf-8")

    def cs231n(self, *arguments, code=0):
        with chdir(self.root):
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def grade(self, *options, code=0):
        return self.cs231n("grade", A, "--jobs", "1", "--no-sandbox", *options, code=code).output

    def refusal(self, *arguments):
        with pytest.raises(UserError) as caught:
            self.cs231n(*arguments)
        return str(caught.value)

    def start(self, *arguments, module=None, **options):
        """Start `cs231n`, or another module, in the course folder."""
        program = ["-m", module] if module else ["-c", "from autograder.cli import main; main()"]
        command = [sys.executable, *program, *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, cwd=self.root, text=True, **pipes | options)

    def nbgrader(self, *arguments, code=0):
        process = self.start(*arguments, module="nbgrader")
        output = process.communicate()[0]
        assert process.returncode == code, output
        return output

    def export(self, code=0):
        document = json.loads(self.cs231n("export", A, "--format", "json", code=code).stdout)
        return {entry["student"]: entry for entry in document["submissions"]}

    def sheet(self, code=0):
        rows = csv.DictReader(io.StringIO(self.cs231n("export", A, "--format", "csv", code=code).stdout))
        return {row["student"]: row for row in rows}

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}")

    def mark(self, student, cell, score, comment=None):
        """Do to the gradebook what formgrader does."""
        with self.gradebook() as book:
            grade = book.find_grade(cell, "1_knn", A, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                book.find_comment(cell, "1_knn", A, student).manual_comment = comment
            book.db.commit()

    def mark_all(self, student):
        for name in self.questions:
            self.mark(student, name, self.points[name])

    def formgrader_totals(self):
        with self.gradebook() as book:
            return {row["student"]: (row["score"], row["max_score"]) for row in book.submission_dicts(A)}

    def autograded(self, student):
        return (self.root / "autograded" / student / A / "1_knn.ipynb").read_text(encoding="utf-8")

    def feedback(self, student):
        return (self.root / "feedback" / student / A / "feedback.html").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    """Assignment 1 cut down to the optional warm-up and kNN."""
    course = create_course(tmp_path_factory.mktemp("grading") / "course", "shapes")
    for path in (course.root / "source" / A).iterdir():
        if path.stem not in KEPT:
            path.unlink()
    for path in course.private.glob("exercises/assignment*/*.py"):
        if b"\nEXERCISES" in path.read_bytes() and path.stem not in KEPT.values():
            path.unlink()
    for path in course.private.glob("exercises/references/*/*.ref"):
        if path.stem not in KEPT.values():
            path.unlink()
    for folder in course.root.glob("source/assignment[23]"):
        shutil.rmtree(folder)
    release(course, A)
    return course.root


@pytest.fixture(scope="session")
def new_classroom(small_course, tmp_path_factory):
    def new():
        return Classroom(Path(shutil.copytree(small_course, tmp_path_factory.mktemp("grading") / "course")))

    return new


@pytest.fixture
def room(new_classroom):
    return new_classroom()
