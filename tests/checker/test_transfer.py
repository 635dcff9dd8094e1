"""`carry`, `update` and `submit`."""

import json
import shutil
import zipfile

import nbformat

from autograder.demo import solved_folder
from autograder.release.run import release
from tests.working import check, edit, run

SVM = "cs231n_lib/classifiers/linear_svm.py"
AFFINE = "cs231n_lib/layers/affine.py"


def test_carry_brings_solutions_in_and_keeps_what_it_replaces(released, tmp_path):
    old = solved_folder(released("assignment2"), "assignment2", tmp_path / "assignment2")
    new = shutil.copytree(released("assignment3").release_dir("assignment3"), tmp_path / "assignment3")
    (old / "cs231n_lib/mine.py").write_text("HELPER = 1\n", encoding="utf-8")
    edit(new / AFFINE, "# YOUR CODE HERE", "# an idea that I had here")
    assert check(new, "affine_forward")["affine_forward"]["status"] == "not_attempted"

    assert run("student", "carry", "../assignment2", cwd=new).returncode == 0
    assert check(new, "affine_forward")["affine_forward"]["status"] == "passed"
    assert (new / "cs231n_lib/mine.py").is_file()
    (backup,) = new.glob("backups/**/*.py")
    assert "an idea that I had here" in backup.read_text(encoding="utf-8")
    assert "Nothing to bring in" in run("student", "carry", "../assignment2", cwd=new).stdout


def test_a_correction_arrives_and_no_work_is_lost(course, solved):
    notebook = nbformat.read(solved / "1_knn.ipynb", 4)
    answer = next(cell for cell in notebook.cells if cell.source == "YOUR ANSWER HERE")
    answer.source = "Bright images are far from all."
    notebook.cells.insert(3, nbformat.v4.new_code_cell("my_experiment = 1"))
    nbformat.write(notebook, solved / "1_knn.ipynb")
    work = (solved / SVM).read_bytes()

    source = nbformat.read(course.root / "source/assignment1/1_knn.ipynb", 4)
    source.cells[0].source += "\n\nCorrected."
    nbformat.write(source, course.root / "source/assignment1/1_knn.ipynb")
    edit(
        course.root / "course.toml",
        "# [assignments.assignment1.points]",
        "[assignments.assignment1.points]\nsvm_loss_naive = 9",
    )
    corrected = release(course, "assignment1")
    assert run("student", "update", corrected, cwd=solved).returncode == 0

    merged = nbformat.read(solved / "1_knn.ipynb", 4)
    nbformat.validate(merged)
    assert merged.cells[0].source.endswith("Corrected.")
    assert [cell.source for cell in merged.cells[1:]] == [cell.source for cell in notebook.cells[1:]]
    assert (solved / SVM).read_bytes() == work
    assert check(solved, "svm_loss_naive")["svm_loss_naive"]["score"] == 9
    assert "up to date" in run("student", "update", corrected, cwd=solved).stdout


def test_a_correction_repeats_no_cell_of_a_notebook_that_was_saved_without_ids(starter, tmp_path):
    corrected = shutil.copytree(starter, tmp_path / "corrected")
    notebook = json.loads((starter / "1_knn.ipynb").read_bytes())
    for cell in notebook["cells"]:
        del cell["id"]
    (starter / "1_knn.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    digest = json.loads((starter / "manifest.json").read_bytes())["files"]["1_knn.ipynb"]["sha256"]
    edit(starter / "manifest.json", digest, "of an earlier release")
    assert "Updated, with your answers kept" in run("student", "update", corrected, cwd=starter).stdout
    assert len(nbformat.read(starter / "1_knn.ipynb", 4).cells) == len(notebook["cells"])


def test_submit_warns_of_what_is_missing_and_packs_only_work(solved):
    (solved / "models/previous").mkdir(parents=True)
    (solved / "models/previous/svm.npz").write_bytes(b"old")
    (solved / "2_svm.ipynb").write_text(json.dumps({"cells": 3}), encoding="utf-8")
    said = run("student", "submit", cwd=solved).stdout
    for warning in (
        "question knn-q1 has no answer",
        "1_knn.ipynb has no outputs",
        "no models/svm.npz",
        "2_svm.ipynb is damaged",
    ):
        assert warning in said
    names = zipfile.ZipFile(solved / "assignment1.zip").namelist()
    assert {SVM, "1_knn.ipynb", "2_svm.ipynb"} <= set(names)
    assert not [name for name in names if name.startswith(("autograder", "models", "exercises"))]
