"""No release holds a solution, a model answer or a saved model, however it was made."""

import ast
import json
import re
import shutil
import zipfile

import pytest

from autograder.checker.errors import UserError
from autograder.references.materials import Materials
from autograder.references.regions import find_regions, strip
from autograder.release.run import release
from tests.working import check, edit, run, run_cells

ASSIGNMENTS = ["assignment1", "assignment2", "assignment3"]
REGION = re.compile(r"### BEGIN SOLUTION(.*?)### END SOLUTION", re.DOTALL)


def squeezed(text):
    return re.sub(r"\s+", "", text)


def secrets(course):
    """Pieces of each solution, mistake and model answer that are long enough to give something away."""
    materials = Materials(course.private)
    found = []
    for path, source in materials.library.items():
        for region in find_regions(source, path):
            lines = [squeezed(line) for line in region.body.splitlines() if line.strip()]
            found += ["".join(lines[k : k + 3]) for k in range(max(1, len(lines) - 2))]
    for topic in materials.topics():
        found += [squeezed(m.body or "") for e in topic.exercises for m in getattr(e, "mistakes", ())]
    for notebook in course.root.glob("source/*/*.ipynb"):
        for cell in json.loads(notebook.read_bytes())["cells"]:
            for region in REGION.findall("".join(cell["source"])):
                parts = region.split(". ") if cell["cell_type"] == "markdown" else [region]
                found += map(squeezed, parts)
    return {piece for piece in found if len(piece) >= 50} | {course.seed, "BEGINSOLUTION", "**Rubric.**"}


def leaks(course, folder):
    texts = {}
    for path in (path for path in folder.rglob("*") if path.is_file()):
        assert path.suffix not in (".pyc", ".npz", ".pkl"), path
        if path.suffix == ".ipynb":
            cells = json.loads(path.read_bytes())["cells"]
            assert not any(cell.get("outputs") for cell in cells), path
            texts[path.name] = "".join("".join(cell["source"]) for cell in cells)
        elif path.suffix == ".ref":
            with zipfile.ZipFile(path) as archive:
                text = b"".join(map(archive.read, archive.namelist())).decode(errors="ignore")
                texts[path.name] = text.replace("\\n", "")
        else:
            texts[str(path.relative_to(folder))] = path.read_bytes().decode(errors="ignore")
    assert texts
    texts = {name: squeezed(text) for name, text in texts.items()}
    everything = "\0".join(texts.values())
    return {
        piece: [name for name in texts if piece in texts[name]]
        for piece in secrets(course)
        if piece in everything
    }


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_release_holds_no_solution_and_its_starter_earns_nothing(released, assignment, tmp_path):
    course = released(assignment)
    assert leaks(course, course.release_dir(assignment)) == {}
    assert max(entry.owner for entry in course.manifest(assignment).files.values()) == assignment
    results = check(shutil.copytree(course.release_dir(assignment), tmp_path / "starter"))
    assert {(r["status"], r["score"], *r["warnings"]) for r in results.values()} == {("not_attempted", 0)}


def test_the_search_finds_a_leak(released, solved):
    assert len(leaks(released("assignment1"), solved)) > 30


def test_running_a_source_notebook_leaves_nothing_to_release(course):
    source = course.root / "source/assignment1"
    cells = json.loads((source / "2_svm.ipynb").read_bytes())["cells"]
    outputs = run_cells(source, *("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"))
    assert not [output for cell in outputs for output in cell if output.output_type == "error"]
    assert (course.private / "models/svm.npz").is_file()
    assert run("nbgrader", "generate_assignment", "assignment1", "--force", cwd=course.root).returncode == 0
    assert leaks(course, course.release_dir("assignment1")) == {}
    assert check(course.release_dir("assignment1"), "svm_model")["svm_model"]["status"] == "not_attempted"


@pytest.mark.parametrize("config", [None, "this is not Python"])
def test_stock_nbgrader_leaks_nothing_without_our_configuration(course, config):
    path = course.root / "nbgrader_config.py"
    path.write_text(config, encoding="utf-8") if config else path.unlink()
    run("nbgrader", "generate_assignment", "assignment1", "--force", cwd=course.root)
    assert leaks(course, course.release_dir("assignment1")) == {}


def test_a_solution_put_in_source_stops_the_release_and_the_last_one_stays(course):
    shutil.copy(course.private / "cs231n_lib/gates.py", course.root / "source/assignment1")
    with pytest.raises(UserError, match="gates.py would be released as it is"):
        release(course, "assignment1")
    assert course.manifest("assignment1").notebooks


@pytest.mark.parametrize("name", ["1_knn.ipynb.bak", "1_knn.pdf", "old answers.txt"])
def test_a_copy_or_export_of_a_source_notebook_stops_the_release(course, name):
    source = course.root / "source/assignment1"
    (source / name).write_bytes(b"%PDF" if name.endswith("pdf") else (source / "1_knn.ipynb").read_bytes())
    with pytest.raises(UserError, match=f"{name} would be released as it is"):
        release(course, "assignment1")


@pytest.mark.parametrize(
    ("old", "new"),
    [("### BEGIN SOLUTION", "## BEGIN SOLUTION"), ("### END SOLUTION", ""), (" SOLUTION", " solution")],
)
def test_a_mistyped_marker_stops_the_release(course, old, new):
    edit(course.private / "cs231n_lib/gates.py", old, new)
    with pytest.raises(UserError, match=r"gates.py, line \d+"):
        release(course, "assignment1")


def test_stubs_keep_everything_but_the_solutions(released):
    for path, source in Materials(released("assignment1").private).library.items():
        solved, stub = ast.parse(source), ast.parse(strip(source, path))
        for tree in (solved, stub):
            tree.names = {(n.name, ast.get_docstring(n)) for n in tree.body if isinstance(n, ast.FunctionDef)}
        assert solved.names == stub.names
