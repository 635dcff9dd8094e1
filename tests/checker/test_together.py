"""Exercises that share a process get the results that each would get alone."""

import random

import pytest

from autograder.checker.job import Limits
from autograder.checker.runner import Runner
from autograder.checker.workspace import Workspace
from autograder.demo.students import changes_of, library
from autograder.references.declare import Exercise
from autograder.references.materials import Materials
from tests.working import check, edit, write_function

FIRST, SECOND, THIRD, LAST = IDS = ["channels_first", "row_shares", "pick_entries", "svm_loss_naive"]
RIGHT = "return images.transpose(0, 3, 1, 2)"


class Counting(Runner):
    processes = 0

    def run(self, job):
        self.processes += len(job.parts)
        return super().run(job)


def both_ways(folder, ids=None, limits=None):
    """The results by id, which must be the same together and alone, and how many processes the first took."""
    with Counting() as runner:
        engine = Workspace.open(folder).engine(runner)
        engine.limits = limits or engine.limits
        ids = ids or list(engine.suite.targets)
        together, processes = [checked.result for checked in engine.check(ids)], runner.processes
        alone = engine.attempt([(engine.suite.specs[id], {}) for id in ids])
    assert together == [checked.result for checked in alone]
    return {result.id: result.status for result in together}, processes


def test_right_answers_and_stubs_need_one_process(solved, starter):
    for folder, status in [(solved, "passed"), (starter, "not_attempted")]:
        statuses, processes = both_ways(folder)
        assert (set(statuses.values()), processes) == ({status}, 1)


@pytest.mark.parametrize("seed", range(3))
def test_known_mistakes_are_judged_alike(released, solved, seed):
    course = released("assignment1")
    materials = Materials(course.private)
    exercises = [e for t in materials.topics("assignment1") for e in t.exercises if isinstance(e, Exercise)]
    changes = {
        (materials.regions(exercise.target)[0], region): body
        for exercise, bodies in changes_of("very-mistaken", materials, exercises, random.Random(seed))
        for region, body in bodies.items()
    }
    for path, source in library(course, materials, "assignment1", changes).items():
        (solved / "cs231n_lib" / path).write_bytes(source)
    assert {"passed", "failed"} <= set(both_ways(solved)[0].values())


@pytest.mark.parametrize(
    "body",
    [
        "import os\nos._exit(0)",
        "while True:\n    pass",
        "import time\ntime.sleep(100)",
        "import os\nos.write(3, b'\\x01' + bytes(8))\nos._exit(0)",
    ],
)
def test_an_exercise_that_ends_the_process_costs_no_other(solved, body):
    write_function(solved, f"warmup:{SECOND}", body)
    statuses, processes = both_ways(solved, IDS, Limits(cpu_seconds=0.5, wall_seconds=3))
    assert statuses == dict.fromkeys(IDS, "passed") | {SECOND: "error"} and processes == 3


@pytest.mark.parametrize(
    "harm",
    [
        "np.sum = None",
        "import numpy.ma as ma\nma.spoilt = True",
        "import operator\noperator.truediv = None",  # a change that only the second run can undo
        "globals()['spoilt'] = True",
    ],
)
def test_what_one_exercise_spoils_fails_no_other(solved, harm):
    write_function(solved, f"warmup:{FIRST}", f"{harm}\n{RIGHT}")
    body = """
        import operator, sys
        assert "spoilt" not in globals() and not hasattr(sys.modules.get("numpy.ma"), "spoilt")
        return operator.truediv(counts, np.sum(counts, axis=1, keepdims=True))"""
    write_function(solved, f"warmup:{SECOND}", body)
    assert both_ways(solved, IDS)[0][SECOND] == "passed"


@pytest.mark.parametrize(
    ("gift", "use"),
    [
        ("np.float = float", "np.float"),
        ("import builtins\nbuiltins.xrange = range", "xrange"),
        ("import xml.dom", "import xml; xml.dom"),
    ],
)
def test_what_one_file_leaves_behind_passes_no_other(solved, gift, use):
    write_function(solved, f"warmup:{FIRST}", f"{gift}\n{RIGHT}")
    edit(solved / "cs231n_lib/classifiers/linear_svm.py", "loss = 0.0", f"{use}; loss = 0.0")
    assert both_ways(solved, IDS)[0][LAST] == "error"


def test_a_slow_right_answer_gets_its_full_time(solved):
    body = f"import time\nwhile time.process_time() < 1.6:\n    pass\n{RIGHT}"
    write_function(solved, f"warmup:{FIRST}", body)
    assert {result["status"] for result in check(solved, *IDS).values()} == {"passed"}


def test_reading_an_empty_array_fails_whatever_the_memory_held(solved):
    body = """
        np.zeros(counts.shape)  # freed at once, so that its zeros are the next memory to be handed out
        shares = np.empty(counts.shape)
        shares += counts / counts.sum(axis=1, keepdims=True)
        return shares"""
    write_function(solved, f"warmup:{SECOND}", body)
    result = check(solved, SECOND)[SECOND]
    assert result["score"] == 0 and "NaN" in result["message"]
