"""A solution written from the students' folders alone, in another style, earns every point."""

import pytest

from autograder.references.build import draw_cases
from autograder.references.declare import Exercise
from autograder.references.materials import Materials, packaged
from autograder.references.regions import find_regions, strip
from scripts.try_seeds import objections
from tests.alternative.splice import alternative_bodies, alternative_sources

MATERIALS = Materials(packaged())
TOPICS = MATERIALS.topics()
SECOND = alternative_sources(MATERIALS.library)


def coding(topic):
    return [exercise for exercise in topic.exercises if isinstance(exercise, Exercise)]


def test_every_coding_exercise_has_a_second_solution():
    solved = {
        f"{path[:-3].replace('/', '.')}:{name}"
        for path, bodies in alternative_bodies().items()
        for name in bodies
    }
    assert solved == {exercise.target for topic in TOPICS for exercise in coding(topic)}


def test_nothing_of_the_reference_is_left_in_it():
    assert [path for path, source in SECOND.items() if find_regions(source, path)] == []


@pytest.mark.parametrize("topic", [topic for topic in TOPICS if coding(topic)], ids=lambda topic: topic.name)
def test_it_passes_visible_and_hidden_cases_without_a_remark(topic, builder, stored):
    for exercise in coding(topic):
        spec = topic.spec(exercise)
        hidden = builder.answered(spec, draw_cases(exercise, "another course"))
        assert objections(builder, spec, stored.reference(spec.id).cases, SECOND) == []
        assert objections(builder, spec, hidden, SECOND) == []


def test_the_solution_that_is_tried_is_the_one_that_runs(builder, stored):
    spec, path = stored.spec("affine_forward"), "layers/affine.py"
    unsolved = SECOND | {path: strip(MATERIALS.library[path], path)}
    cases = stored.reference(spec.id).cases
    assert len(objections(builder, spec, cases, unsolved)) == len(cases)
