"""docs/syllabus.md agrees with the stored references and the notebooks."""

import re

import pytest

from autograder.checker.cells import checked_id, marks, read_notebook, text
from autograder.checker.suite import Suite
from autograder.references.materials import packaged

ROOT = packaged()
SUITE = Suite.load(ROOT / "exercises/harness", ROOT / "exercises/references")
ASSIGNMENTS = sorted({spec.assignment for spec in SUITE.specs.values()})
NOTEBOOKS = sorted(ROOT.glob("assignments/*/*.ipynb"))
MODELS = [spec for spec in SUITE.specs.values() if spec.model]
COLUMNS = ("Hours", "Code", "Models", "Written")
NUMBERS = {"an": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}


def table(heading):
    """The rows of the table under a heading, each as a dict by column."""
    sections = (ROOT / "docs/syllabus.md").read_text(encoding="utf-8").split("\n## ")
    (section,) = [section for section in sections if section.startswith(heading)]
    lines = [line[1:-1].split("|") for line in section.splitlines() if line.startswith("|")]
    columns, _, *rows = [[cell.strip() for cell in line] for line in lines]
    return [dict(zip(columns, row, strict=True)) for row in rows]


def rows_of(assignment):
    """An assignment's rows by the file that each links to, and its row of totals."""
    *rows, total = table(f"Assignment {assignment.removeprefix('assignment')}:")
    return {ROOT / re.search(r"\]\(\.\./(.+?)\)", row["Notebook"])[1]: row for row in rows}, total


def graded(path):
    """(id, column, points) for each graded cell of a notebook, in order."""
    for cell in read_notebook(path)["cells"]:
        if id := checked_id(cell):
            yield id, "Models" if SUITE.spec(id).model else "Code", SUITE.spec(id).points
        elif marks(cell).get("grade"):
            yield marks(cell)["grade_id"], "Written", marks(cell)["points"]


def estimated_hours(path):
    opening = text(read_notebook(path)["cells"][0])
    words = re.search(r"Allow about ([^.,]+)", opening)[1].split()
    if words[1] == "minutes":
        return int(words[0]) / 60
    return NUMBERS[words[0]] + 0.5 * ("half" in words)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_notebooks_row_has_its_ids_points_and_hours(path):
    row = rows_of(path.parent.name)[0][path]
    items = list(graded(path))
    required, _, optional = row["Ids"].partition("*Optional:*")
    listed = [(id, float(points)) for id, points in re.findall(r"`(.+?)` \((.+?)\)", required)]
    assert listed == [(id, points) for id, _, points in items if points]
    assert re.findall(r"`(.+?)`", optional) == [id for id, _, points in items if not points]
    for column in COLUMNS[1:]:
        assert float(row[column]) == sum(points for _, kind, points in items if kind == column), column
    assert float(row["Hours"]) == estimated_hours(path)
    assert row["Notebook"].endswith("(optional)") == (not listed)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_an_assignments_table_is_complete_and_adds_up(assignment):
    rows, total = rows_of(assignment)
    assert list(rows) == [path for path in NOTEBOOKS if path.parent.name == assignment]
    listed = {id for row in rows.values() for id in re.findall(r"`(.+?)`", row["Ids"])}
    assert listed >= {spec.id for spec in SUITE.specs.values() if spec.assignment == assignment}
    required = [row for row in rows.values() if not row["Notebook"].endswith("(optional)")]
    for column in COLUMNS:
        assert float(total[column]) == sum(float(row[column]) for row in required), column


def thresholds(spec):
    """Out of 100: none and all on real data, then on shapes."""
    return [f"{100 * value:g}" for data in ("real", "shapes") for value in spec.model["thresholds"][data]]


def test_the_saved_models_have_their_points_and_thresholds():
    assert [list(row.values()) for row in table("Saved models")] == [
        [f"`{s.id}`", f"{s.assignment}/{s.notebook}", f"{s.points:g}", s.model["metric"], *thresholds(s)]
        for s in MODELS
    ]


@pytest.mark.parametrize("spec", MODELS, ids=lambda spec: spec.id)
def test_a_notebook_that_tabulates_thresholds_has_the_stored_ones(spec):
    cells = read_notebook(ROOT / "assignments" / spec.assignment / f"{spec.notebook}.ipynb")["cells"]
    pattern = r"^\| (?:CIFAR-10|Flickr8k|shapes) \| ([\d.]+)%? \| ([\d.]+)%? \|$"
    quoted = [value for cell in cells for pair in re.findall(pattern, text(cell), re.M) for value in pair]
    assert quoted in ([], thresholds(spec))
