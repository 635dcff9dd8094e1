"""`cs231n init`, `release` and `start`, and nbgrader's own commands in our course."""

import shutil
import stat

import nbformat
import pytest

from autograder.demo import solved_folder
from tests.working import check, edit, run, write_function


def test_init_closes_the_solutions_to_other_users_and_draws_a_seed(tmp_path, released):
    assert run("cs231n", "init", "term", cwd=tmp_path).returncode == 0
    assert 'data = "real"' in (tmp_path / "term/course.toml").read_text(encoding="utf-8")
    assert {stat.S_IMODE((tmp_path / "term" / name).stat().st_mode) for name in ("private", "source")} == {
        0o700
    }
    assert (tmp_path / "term/private/seed").read_text(encoding="utf-8").strip() != released(
        "assignment1"
    ).seed
    assert {path.suffix for path in (tmp_path / "term/source").rglob("*.*")} == {".ipynb"}


def test_start_with_earlier_assignments_solved(tmp_path):
    assert run("cs231n", "start", "assignment3", "a3", "--solve-earlier", cwd=tmp_path).returncode == 0
    results = check(tmp_path / "a3", "affine_backward", "rnn_step_forward")
    assert [result["status"] for result in results.values()] == ["passed", "not_attempted"]
    readme = (tmp_path / "a3/README.md").read_text(encoding="utf-8")
    assert "data fetch flickr8k" in readme
    assert "carry" not in readme


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["init", "source"], "is not an empty folder"),
        (["start", "assignment1", "source"], "is not an empty folder"),
        (["release", "assignment9"], "Choose among assignment1, assignment2, assignment3"),
        (["release", "../private"], "There is no assignment"),
    ],
)
def test_a_slip_gets_one_clear_line(released, arguments, said):
    done = run("cs231n", *arguments, cwd=released("assignment1").root)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert said in done.stderr


def test_a_correction_cannot_drop_the_solved_assignments_unnoticed(course):
    edit(course.release_dir("assignment1") / "manifest.json", '"solved": []', '"solved": ["assignment0"]')
    assert "--solve-earlier again" in run("cs231n", "release", "assignment1", cwd=course.root).stderr


def test_a_check_cell_that_was_deleted_is_named(course):
    path = course.root / "source/assignment1/1_knn.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if cell.source != 'check("cross_validate")']
    nbformat.write(notebook, path)
    done = run("cs231n", "release", "assignment1", cwd=course.root)
    assert (
        done.stderr == 'source/assignment1/1_knn.ipynb has no cell with check("cross_validate"). Add one.\n'
    )


def test_nbgrader_validate_gives_the_scores_of_check(released, tmp_path):
    folder = solved_folder(released("assignment1"), "assignment1", tmp_path / "work")
    notebook = nbformat.read(folder / "4_backprop.ipynb", 4)
    notebook.cells = [
        c for c in notebook.cells if c.source.startswith(("%load_ext", 'check("max', 'check("add'))
    ]
    nbformat.write(notebook, folder / "4_backprop.ipynb")
    assert "Success" in run("nbgrader", "validate", "4_backprop.ipynb", cwd=folder).stdout
    write_function(folder, "gates:max_backward", "return dout, dout")
    said = run("nbgrader", "validate", "4_backprop.ipynb", cwd=folder).stdout
    assert "VALIDATION FAILED ON 1 CELL" in said
    assert 'check("max_backward")' in said


def test_nbval_fails_when_a_reference_is_broken(released, tmp_path):
    private = released("assignment1").private
    root = shutil.copytree(private, tmp_path / "checkout")
    (root / "assignments/assignment1").mkdir(parents=True)
    shutil.copy(private.parent / "source/assignment1/0_warmup.ipynb", root / "assignments/assignment1")
    edit(root / "cs231n_lib/warmup.py", "### BEGIN SOLUTION\n", "### BEGIN SOLUTION\n    return 1\n")
    done = run("pytest", "--nbval", "-p", "no:xdist", "assignments", cwd=root)
    assert done.returncode == 1
    assert "brighten: failed" in done.stdout
