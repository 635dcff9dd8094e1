"""The declarations agree with the stored references, the library and the notebooks."""

import re
from collections import Counter

import nbformat
import numpy as np
import pytest

from autograder.checker.compare import compare_values
from autograder.checker.suite import Suite
from autograder.checker.symptoms import recognise
from autograder.mutants.trial import try_mutants
from autograder.references.build import VISIBLE
from autograder.references.declare import Exercise
from autograder.references.materials import Materials, packaged
from autograder.references.regions import find_regions
from autograder.release.ownership import file_lists, owners, plain_files

MATERIALS = Materials(packaged())
TOPICS = MATERIALS.topics()
CODING = [exercise for topic in TOPICS for exercise in topic.exercises if isinstance(exercise, Exercise)]
STALE = "The stored references are stale. Run `make references`."


def alike(a, b):
    """Equal, but for the rounding that differs between processors."""
    if isinstance(a, dict):
        return isinstance(b, dict) and list(a) == list(b) and all(alike(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple):
        return type(a) is type(b) and len(a) == len(b) and all(map(alike, a, b))
    return compare_values("", a, b) is None if hasattr(a, "shape") or isinstance(a, float) else a == b


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_stored_references_are_fresh_and_every_mistake_gets_its_own_hint(topic, builder, stored):
    data, complaints = builder.file(topic, VISIBLE)
    assert complaints == []
    fresh = Suite({}, {topic.name: data})
    for id, spec in fresh.specs.items():
        assert stored.specs.get(id) == spec, STALE
        if spec.model:
            continue
        old, new = stored.reference(id), fresh.reference(id)
        assert len(old.cases) == len(new.cases), STALE
        for before, now in zip(old.cases, new.cases, strict=True):
            # Where a judge decides, several answers are right, and another LAPACK may choose another.
            free = {"expected": list(now.expected)} if now.judge else {}
            assert alike(vars(before) | free | {"call": None}, vars(now) | free | {"call": None}), STALE
        assert [(m.name, m.hint) for m in old.mistakes] == [(m.name, m.hint) for m in new.mistakes], STALE
        if not any(case.judge for case in new.cases):
            assert [recognise(m.symptoms, old.mistakes) for m in new.mistakes] == old.mistakes, STALE


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_a_sample_of_mutants_leaves_no_unexplained_survivor(topic, builder):
    for exercise in topic.exercises:
        if isinstance(exercise, Exercise):
            trial = try_mutants(builder, exercise, topic.spec(exercise), sample=2)
            assert (trial.unexplained, trial.outdated) == ([], []), exercise.id


def test_zeros_pass_no_case(stored):
    free = [
        (id, case.note)
        for id in stored.targets
        for case in stored.reference(id).cases
        if case.expected and not case.judge and not any(np.any(value) for value in case.expected.values())
    ]
    assert free == []


def test_nothing_is_stored_that_is_not_declared(stored):
    assert set(stored.specs) == {exercise.id for topic in TOPICS for exercise in topic.exercises}, STALE


def test_every_solution_belongs_to_one_exercise_with_a_known_mistake():
    solved = {
        f"{path[:-3].replace('/', '.')}:{region.function}"
        for path, source in MATERIALS.library.items()
        for region in find_regions(source, path)
    }
    assert Counter(exercise.target for exercise in CODING) == Counter(solved)
    assert [exercise.id for exercise in CODING if not exercise.mistakes] == []


def test_relations_name_exercises_of_the_same_or_an_earlier_assignment(stored):
    for spec in stored.specs.values():
        for other in [*spec.needs, *filter(None, [spec.version_of])]:
            assert stored.specs[other].assignment <= spec.assignment


def test_every_library_file_has_one_owner(stored):
    lists = file_lists(packaged())
    assert [path for path in plain_files(packaged() / "cs231n_lib") if len(owners(path, lists)) != 1] == []
    for spec in stored.specs.values():
        if spec.target:
            assert owners(MATERIALS.regions(spec.target)[0], lists) == [spec.assignment]


@pytest.mark.parametrize("assignment", file_lists(packaged()))
def test_notebooks_check_each_exercise_once_and_add_up_to_100(assignment, stored):
    checked, written = [], 0
    for path in sorted((packaged() / "assignments" / assignment).glob("*.ipynb")):
        for cell in nbformat.read(path, 4).cells:
            marks = cell.metadata.get("nbgrader", {})
            assert cell.cell_type != "code" or cell.execution_count, f"{path.name} was not run"
            if marks.get("grade") and marks["solution"]:
                written += marks["points"]
                assert "**Rubric.**" in cell.source
            elif marks.get("grade"):
                id = re.fullmatch(r'check\("(.+)"\)', cell.source)[1]
                checked.append((id, path.stem, marks["points"]))
                # nbval compares these outputs exactly, so a reference that breaks cannot go unnoticed.
                assert not cell.metadata.get("tags")
                assert cell.outputs[0].data["text/plain"].startswith(f"{id}: passed")
                assert float(cell.outputs[-1].data["text/plain"]) == marks["points"]
    declared = [(s.id, s.notebook, s.points) for s in stored.specs.values() if s.assignment == assignment]
    assert sorted(checked) == sorted(declared)
    assert written + sum(points for _, _, points in checked) == 100
    assert 18 <= written <= 22
