import base64
import copy
import json

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checker.result import ExerciseResult
from autograder.course import Course
from autograder.grading.files import list_files
from autograder.grading.notebooks.finding import find_versions
from autograder.grading.notebooks.matching import Template
from autograder.grading.notebooks.rebuild import rebuild
from autograder.grading.outline import read_outline

A = "assignment1"
CHECK = "KNearestNeighbor-predict_labels"
PICTURE = base64.b64encode(b"\x89PNG a student's own figure").decode()
ANSWER = "My answer to knn-q2."


def new_cell(source, kind="markdown", **more):
    return {"cell_type": kind, "metadata": {}, "source": source, **more}


def figure(data):
    return {"output_type": "display_data", "metadata": {}, "data": data}


def damaged(room):
    """Yield a name and a notebook for each kind of damage that must lose no answer."""

    def fresh():
        notebook = room.answered()
        cells = notebook["cells"]
        next(c for c in cells if c["cell_type"] == "code")["outputs"] = [figure({"image/png": PICTURE})]
        return notebook, cells, cells.index(room.cell(notebook, "knn-q2"))

    def strip(cells, *keys):
        for cell in cells:
            cell.update(metadata={})
            for key in keys:
                del cell[key]

    notebook, cells, at = fresh()
    text = json.dumps(notebook, indent=1)
    yield "bom", text.encode("utf-8-sig")
    yield "utf16", text.encode("utf-16")
    yield "truncated_tail", text.encode()[:-40]
    yield (
        "merge_conflict",
        text.replace('"cells": [', '"cells": [\n<<<<<<< HEAD\n=======\n>>>>>>> main').encode(),
    )
    yield "nbformat5", notebook | {"nbformat": 5}
    yield "nbformat3", {"nbformat": 3, "worksheets": [{"cells": cells}]}
    for version in (2, 4):
        yield f"schema{version}", text.replace('"schema_version": 3', f'"schema_version": {version}').encode()
    yield "unknown_grade_id", text.replace('"grade_id": "knn-q2"', '"grade_id": "other"').encode()

    notebook, cells, at = fresh()
    cells.append(copy.deepcopy(room.cell(notebook, CHECK)))
    yield "duplicated_check", notebook
    notebook, cells, at = fresh()
    cells.remove(room.cell(notebook, CHECK))
    yield "deleted_check", notebook
    notebook, cells, at = fresh()
    strip(cells)
    yield "no_metadata", notebook
    notebook, cells, at = fresh()
    strip(cells, "id")
    yield "no_metadata_or_ids", notebook
    notebook, cells, at = fresh()
    cells[1].setdefault("outputs", []).append(
        {"output_type": "stream", "name": "stdout", "text": "x" * 30_000_000}
    )
    yield "flood", notebook
    notebook, cells, at = fresh()
    cells.reverse()
    yield "reordered", notebook

    placeholder = "".join(room.cell(room.released(), "knn-q2")["source"])
    notebook, cells, at = fresh()
    cells.insert(at, copy.deepcopy(cells[at]) | {"source": placeholder})
    yield "duplicated_answer", notebook
    for kind in ("markdown", "code", "raw"):
        notebook, cells, at = fresh()
        cells[at]["source"] = placeholder
        cells.insert(at + 1, new_cell(ANSWER, kind))
        yield f"answer_in_new_{kind}_cell", notebook
    notebook, cells, at = fresh()
    cells[at] = new_cell(ANSWER)
    yield "answer_cell_replaced", notebook
    notebook, cells, at = fresh()
    cells[at]["source"] = placeholder
    cells[at - 1]["source"] = "".join(cells[at - 1]["source"]) + f"\n\n{ANSWER}"
    yield "answer_under_the_question", copy.deepcopy(notebook)
    strip(cells, "id")
    yield "answer_under_the_question_no_ids", notebook


@pytest.fixture(scope="module")
def graded(new_classroom):
    """One class with every kind of damage, the students in `whole` having lost no answer."""
    room = new_classroom()
    room.whole = []
    for student, notebook in damaged(room):
        room.submit(student, notebook)
        room.whole.append(student)
    text = json.dumps(room.answered(), indent=1)

    folder = room.submit("renamed")
    (folder / "1_knn.ipynb").rename(folder / "Untitled (1).ipynb")
    folder = room.submit("nested")
    folder.rename(folder.with_name("inner"))
    folder.mkdir()
    folder.with_name("inner").rename(folder / A)
    folder = room.submit("starter_and_copy", room.released())
    (folder / "1_knn (1).ipynb").write_text(text, encoding="utf-8")
    folder = room.submit("checkpoint", b"")
    (folder / ".ipynb_checkpoints").mkdir()
    (folder / ".ipynb_checkpoints/1_knn-checkpoint.ipynb").write_text(text, encoding="utf-8")
    folder = room.submit("two_versions")
    (folder / "final.ipynb").write_text(text.replace(ANSWER, "A rival answer."), encoding="utf-8")

    room.submit("truncated", text[: text.index(ANSWER)].encode())
    room.submit("binary", bytes(range(256)) * 20)
    room.submit("deep", b"[" * 200_000)
    notebook = room.answered()
    notebook["cells"].remove(room.cell(notebook, "knn-q2"))
    room.submit("deleted_answer", notebook)
    (room.submit("only_py") / "1_knn.ipynb").unlink()
    (room.submit("link") / "1_knn.ipynb").unlink()
    (room.root / "submitted/link" / A / "1_knn.ipynb").symlink_to(room.root / "source" / A / "1_knn.ipynb")

    room.output = room.grade()
    room.grades = room.export()
    return room


def states(room, student):
    return [question["answer"] for question in room.grades[student]["questions"]]


def test_no_damage_costs_an_autograded_point(graded):
    assert {s: g["score"] for s, g in graded.grades.items()} == dict.fromkeys(
        graded.grades, graded.code_points
    )
    for student in graded.grades:
        nbformat.validate(json.loads(graded.autograded(student)))
        assert len(graded.autograded(student)) < 200_000


def test_each_answer_is_recovered_into_its_own_cell(graded):
    for student in [*graded.whole, "renamed", "nested", "starter_and_copy", "checkpoint", "two_versions"]:
        notebook = json.loads(graded.autograded(student))
        for name in graded.questions:
            source = graded.cell(notebook, name)["source"]
            assert f"My answer to {name}." in source and source.count("My answer") == 1, student
        assert set(states(graded, student)) == {"answered"}
        assert (PICTURE in graded.autograded(student)) == (student in graded.whole), student


def test_staff_are_told_of_answers_that_could_not_be_recovered(graded):
    assert states(graded, "truncated")[:2] == ["answered", "lost"]
    assert states(graded, "deleted_answer")[:3] == ["answered", "lost", "answered"]
    for student in ("truncated", "binary", "deep", "deleted_answer"):
        assert "knn-q2 is not marked" in graded.grades[student]["unfinished"]
        assert any(
            "could be recovered" in flag and "knn-q2" in flag for flag in graded.grades[student]["flags"]
        )
        assert "No answer could be recovered here" in graded.autograded(student)
        assert f"  {student}: " in graded.output


def test_doubtful_recoveries_are_flagged(graded):
    assert "A rival answer." in graded.autograded("two_versions")
    assert "differs between" in " ".join(graded.grades["two_versions"]["flags"])
    assert "backup" in " ".join(graded.grades["checkpoint"]["flags"])
    assert graded.grades["renamed"]["flags"] == graded.grades["no_metadata"]["flags"] == []


def test_a_missing_notebook_scores_zero_and_a_link_is_not_followed(graded):
    for student in ("only_py", "link"):
        assert set(states(graded, student)) == {"blank"}
        assert graded.grades[student]["flags"] == ["1_knn.ipynb was not handed in."]


@pytest.fixture(scope="module")
def intake(graded, tmp_path_factory):
    """Rebuild the kNN notebook from some bytes, without running any code."""
    outline, folder = read_outline(Course(graded.root), A), tmp_path_factory.mktemp("intake")
    templates = {name: Template(notebook["cells"]) for name, notebook in outline.notebooks.items()}
    results = {item.id: ExerciseResult(item.id, "passed", 1, 1) for item in outline.items}

    def run(data):
        (folder / "1_knn.ipynb").write_bytes(data)
        found = find_versions(folder, list_files(folder), templates)
        rebuilt = rebuild(outline, "1_knn", templates["1_knn"], found, results)
        notebook = json.loads(rebuilt.data)
        nbformat.validate(notebook)
        json.dumps(notebook, ensure_ascii=False).encode()
        return rebuilt

    return run


KEYS = [
    "cell_type",
    "source",
    "id",
    "metadata",
    "outputs",
    "attachments",
    "nbgrader",
    "grade_id",
    "data",
    "text",
]
KEYS += ["image/png", "image/svg+xml", "output_type"]
junk = st.recursive(
    st.none()
    | st.integers()
    | st.text(st.characters(), max_size=8)
    | st.sampled_from(["code", "error", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(KEYS[:6]), junk), max_size=12))
def test_junk_in_other_cells_loses_no_answer(graded, intake, edits):
    notebook = graded.answered()
    others = [cell for cell in notebook["cells"] if cell["source"] != ANSWER]
    for index, key, value in edits:
        others[index % len(others)][key] = value
    assert ANSWER in intake(json.dumps(notebook).encode()).answers["knn-q2"].text


@given(st.floats(0, 1), st.integers(0, 3000), st.binary(max_size=20))
def test_a_damaged_file_never_passes_an_answer_off_as_blank(graded, intake, share, length, noise):
    data = json.dumps(graded.answered(), indent=1).encode()
    start = int(share * len(data))
    for broken in (data[:start], data[:start] + b'"' + noise + data[start + length :]):
        assert "blank" not in {answer.state for answer in intake(broken).answers.values()}


def test_pasted_pictures_and_formulas_survive(graded, intake):
    notebook = graded.answered({"knn-q1": f"$a_1 * b_2 < c_3 * d$ ![](data:image/png;base64,{PICTURE})"})
    graded.cell(notebook, "knn-q2").update(
        source="![plot](attachment:plot.png)", attachments={"plot.png": {"image/png": PICTURE}}
    )
    rebuilt = json.loads(intake(json.dumps(notebook).encode()).data)
    assert "$a_1 * b_2 &lt; c_3 * d$" in graded.cell(rebuilt, "knn-q1")["source"]
    for name in ("knn-q1", "knn-q2"):
        assert f'src="data:image/png;base64,{PICTURE}"' in graded.cell(rebuilt, name)["source"]


def test_a_question_from_before_a_correction_is_no_part_of_the_answer(graded, intake):
    notebook = graded.answered()
    prompt = graded.cell(notebook, "knn-q2-prompt")
    prompt["source"] = "".join(prompt["source"]).replace("the", "teh", 2)
    assert intake(json.dumps(notebook).encode()).answers["knn-q2"].text == ANSWER
