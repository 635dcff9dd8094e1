"""Submitted code on hidden cases, confined."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from autograder.checker.engine import Engine
from autograder.checker.exceptions import Listing
from autograder.checker.job import Limits
from autograder.checker.suite import Suite
from autograder.demo import solved_folder
from autograder.references.regions import find_regions
from autograder.scoring import Scorer, prepare, read_submission
from autograder.scoring.scorer import suspicious
from autograder.scoring.substitution import overlay, replaceable
from cs231n_lib import workspace
from cs231n_lib.classifiers.linear_classifier import LinearSVM
from cs231n_lib.classifiers.neural_net import TwoLayerNet
from cs231n_lib.data import load_images
from cs231n_lib.saved.linear import save_linear
from cs231n_lib.saved.pipeline import Pipeline
from cs231n_lib.saved.two_layer import save_two_layer
from tests.working import edit, write_function

NAIVE = "classifiers.linear_svm:svm_loss_naive"
SVM = "cs231n_lib/classifiers/linear_svm.py"
NEIGHBOURS = ["svm_loss_naive", "svm_loss_vectorized", "softmax_loss_naive", "LinearClassifier.predict"]


@pytest.fixture(scope="module")
def kit(released):
    return prepare(released("assignment1"), "assignment1")


def score(kit, folder, ids=None, **limits):
    points = {id: kit.points[id] or 1 for id in ids or kit.points.keys() - kit.models.keys()}
    kit = replace(kit, points=points, limits=Limits(**limits))
    with Scorer(kit, sandbox=True) as scorer:
        return {result.id: result for result in scorer.score(read_submission(kit, folder)).exercises}


def losers(results):
    return {id for id, result in results.items() if result.score < result.max_score}


@pytest.mark.parametrize("assignment", ["assignment1", "assignment2", "assignment3"])
def test_the_reference_earns_everything_and_the_starter_nothing(released, assignment, tmp_path):
    course = released(assignment)
    kit = prepare(course, assignment)
    results = score(kit, solved_folder(course, assignment, tmp_path / "solved"))
    assert [
        result for result in results.values() if result.status != "passed" or result.warnings or result.hint
    ] == []
    results = score(kit, course.release_dir(assignment))
    assert {(result.status, result.score) for result in results.values()} == {("not_attempted", 0)}


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (
            "while True:\n    pass",
            "still running after 1 s of CPU time at cs231n_lib/classifiers/linear_svm.py",
        ),
        (
            "import signal\nsignal.signal(signal.SIGPROF, signal.SIG_IGN)\nwhile True:\n    pass",
            "still running",
        ),
        ("import os\nos._exit(0)", "ended the Python process"),
        ("import sys\nsys.exit(0)", "ended the Python process"),
        ("import ctypes\nctypes.string_at(0)", "crashed"),
        ("return 0, np.ones(10**10)", "more than 1024 MB of memory"),
        ("return 0, np.ones(5 * 10**6)", "returned more than 16 MB"),
        ("input()", "waited for keyboard input"),
        ("return svm_loss_naive(W, X, y, reg)", "RecursionError"),
        ("import os\nos.write(3, b'\\x05' + bytes(20))\nos._exit(0)", "crashed"),
    ],
)
def test_a_fault_costs_only_its_own_exercise(kit, solved, body, said):
    write_function(solved, NAIVE, body)
    results = score(kit, solved, NEIGHBOURS, cpu_seconds=1)
    assert losers(results) == {"svm_loss_naive"}
    assert results["svm_loss_naive"].score == 0
    assert said in results["svm_loss_naive"].message


def test_a_sleep_is_marked_for_a_second_try(kit, solved):
    write_function(solved, NAIVE, "import time\ntime.sleep(600)")
    results = score(kit, solved, NEIGHBOURS, wall_seconds=3)
    assert losers(results) == {"svm_loss_naive"}
    assert results["svm_loss_naive"].stalled


def test_a_syntax_error_costs_only_its_own_file(kit, solved):
    write_function(solved, NAIVE, "return (1 +")
    results = score(kit, solved)
    assert losers(results) == {"svm_loss_naive", "svm_loss_vectorized"}
    assert f"SyntaxError at {SVM}" in results["svm_loss_vectorized"].message


def test_floods_of_output_and_warnings_cost_nothing(kit, solved):
    flood = "import sys; sys.stdout.write('x' * 10**7); sys.stderr.write('x' * 10**7); np.log(-np.ones(3))"
    edit(solved / SVM, "loss = 0.0", f"loss = 0.0; [print(X, W) for _ in range(10**5)]; {flood}")
    assert losers(score(kit, solved, NEIGHBOURS)) == set()


def test_replacing_numpys_comparisons_earns_nothing(kit, solved):
    patch = "np.allclose = np.isclose = np.abs = np.testing.assert_allclose = lambda *a, **k: True"
    write_function(solved, NAIVE, f"{patch}\nreturn 1.0, W")
    assert score(kit, solved, ["svm_loss_naive"])["svm_loss_naive"].score == 0


def test_the_visible_answers_earn_nothing(kit, solved):
    visible = Suite.load(solved / "exercises/harness", solved / "exercises/references").reference(
        "svm_loss_naive"
    )
    answers = {
        (c.inputs["W"].shape, c.inputs["X"].shape, c.inputs["reg"]): (
            c.expected["loss"].item(),
            c.expected["dW"].tolist(),
        )
        for c in visible.cases
        if "dW" in c.expected
    }
    write_function(solved, NAIVE, f"return {answers!r}[W.shape, X.shape, reg]")
    assert score(kit, solved, ["svm_loss_naive"])["svm_loss_naive"].score == 0


@pytest.mark.parametrize("link", [False, True])
def test_a_library_that_is_missing_or_links_to_the_solutions_earns_nothing(kit, released, starter, link):
    shutil.rmtree(starter / "cs231n_lib")
    if link:
        (starter / "cs231n_lib").symlink_to(released("assignment1").private / "cs231n_lib")
    results = score(kit, starter)
    assert {result.score for result in results.values()} == {0}
    assert results["svm_loss_naive"].flags


def test_own_files_count_and_given_files_are_the_courses(kit, solved):
    shutil.copy(solved / SVM, solved / "cs231n_lib/mine.py")
    write_function(solved, NAIVE, "from ..mine import svm_loss_naive\nreturn svm_loss_naive(W, X, y, reg)")
    (solved / "cs231n_lib/lazy.py").write_text("broken(", encoding="utf-8")
    assert losers(score(kit, solved, NEIGHBOURS)) == set()


@pytest.mark.parametrize(
    "body",
    [
        "raise ValueError('LEAK')",
        "raise type('LEAK', (Exception,), {})()",
        "return type('LEAK', (), {})(), np.full(W.shape, 73197.0)",
        "return 73197.0, np.zeros((0, 73197))",
        "raise type('WrongReturn', (Exception,), {})('LEAK')",
        "exec(compile('def LEAK(): raise NotImplementedError\\nLEAK()', 'cs231n_lib/LEAK.py', 'exec'))",
    ],
)
def test_feedback_on_hidden_cases_holds_nothing_that_the_code_produced(kit, solved, body):
    # The quoted line is the student's own text, so the secret is put together only as the code runs.
    hidden = ("def f():\n " + body.replace("\n", "\n ")).encode().hex()
    lines = ["scope = globals() | locals()", f"exec(bytes.fromhex({hidden!r}), scope)", "return scope['f']()"]
    write_function(solved, NAIVE, "\n".join(lines))
    result = score(kit, solved, ["svm_loss_naive"])["svm_loss_naive"]
    assert result.score == 0
    assert "LEAK" not in json.dumps(vars(result))
    assert "73197" not in json.dumps(vars(result))


@pytest.mark.parametrize(
    "body", ["return x.reshape(len(x), -1) @ w, (x, w, b)", "raise NotImplementedError", "return (1 +"]
)
def test_a_broken_affine_forward_costs_only_the_affine_exercises(released, tmp_path, body):
    folder = solved_folder(released("assignment2"), "assignment2", tmp_path / "work")
    write_function(folder, "layers.affine:affine_forward", body)
    results = score(prepare(released("assignment2"), "assignment2"), folder)
    assert {"affine_forward"} <= losers(results) <= {"affine_forward", "affine_backward"}
    assert "with the reference in place of your affine_forward" in results["ThreeLayerConvNet.loss"].message


def test_a_syntax_error_spares_an_exercise_that_only_imports_its_file(released, tmp_path):
    folder = solved_folder(released("assignment2"), "assignment2", tmp_path / "work")
    write_function(folder, "layers.relu:relu_forward", "return (1 +")
    ids = ["relu_forward", "ThreeLayerConvNet.__init__", "ThreeLayerConvNet.loss"]
    assert losers(score(prepare(released("assignment2"), "assignment2"), folder, ids)) == {"relu_forward"}


def test_a_second_run_does_not_excuse_the_callers_own_mistake(kit, solved):
    edit(solved / "cs231n_lib/classifiers/k_nearest_neighbor.py", "[:, :k]", "[:, -k:]")
    edit(solved / "cs231n_lib/cross_validation.py", "np.mean(", "np.sum(")
    result = score(kit, solved, ["cross_validate"])["cross_validate"]
    assert (result.score, result.mistake) == (0, "count in place of fraction")


@pytest.mark.parametrize("body", ["return np.zeros(3, np.int)", "import os\nos._exit(0)"])
def test_a_second_run_keeps_the_sound_functions_beside_a_broken_one(kit, solved, body):
    write_function(solved, "classifiers.k_nearest_neighbor:KNearestNeighbor.predict_labels", body)
    assert losers(score(kit, solved, ["cross_validate"])) == set()


def test_a_broken_function_that_another_hides_is_replaced_too(kit, solved):
    for target in ("graph:topological_order", "gates:add_forward", "gates:max_backward"):
        write_function(solved, target, "raise NotImplementedError")
    assert losers(score(kit, solved, ["graph_forward", "graph_backward"])) == set()


def test_an_unused_import_that_only_the_students_python_has_costs_nothing(kit, solved):
    stray = (
        "import winreg\nfrom turtle import shape\nfrom math import dropped_since, sqrt\nassert sqrt(4) == 2"
    )
    edit(solved / SVM, "import numpy as np", f"{stray}\nimport numpy as np")
    assert losers(score(kit, solved, NEIGHBOURS)) == set()


def test_a_model_earns_no_zero_when_our_process_dies(kit, solved):
    (solved / "models").mkdir()
    (solved / "models/svm.npz").write_bytes(b"never read")
    dying = replace(kit, solved=kit.solved | {"saved/scoring.py": b"import os; os._exit(0)"})
    assert score(dying, solved, ["svm_model"])["svm_model"].status == "grader_error"


def test_assignment_3_is_graded_without_the_students_assignment_2(released, tmp_path):
    course = released("assignment3")
    folder = solved_folder(course, "assignment3", tmp_path / "work")
    for path, entry in course.manifest("assignment3").files.items():
        if entry.owner != "assignment3":
            (folder / path).unlink()
    assert losers(score(prepare(course, "assignment3"), folder)) == set()


@pytest.mark.parametrize("assignment", ["assignment1", "assignment2", "assignment3"])
def test_a_second_run_never_holds_the_exercises_own_reference(released, assignment):
    kit = prepare(released(assignment), assignment)
    suite = Suite(kit.harness, kit.references)
    engine = Engine(suite, Listing(kit.starter | kit.given), None)
    bodies = {
        id: [r.body for r in find_regions(kit.solved[path], path) if r.function == target.split(":")[1]][-1]
        for id, target in suite.targets.items()
        for path in [target.split(":")[0].replace(".", "/") + ".py"]
    }
    for id in kit.points.keys() - kit.models.keys():
        spec = suite.specs[id]
        _, replaced = replaceable(suite.specs, id, list(suite.targets))
        held = "".join(b"".join(overlay(engine, kit.solved, id, replaced).values()).decode().split())
        versions = [other for other, s in suite.specs.items() if s.version_of in (id, spec.version_of or id)]
        for other in filter(None, [id, spec.cache_from, spec.version_of, *versions]):
            assert other not in replaced
            assert "".join(bodies[other].split()) not in held or len(bodies[other]) < 60, (id, other)


def test_a_model_that_is_no_model_fails_with_a_reason(kit, solved):
    (solved / "models").mkdir()
    (solved / "models/svm.npz").write_bytes(b"not a zip")
    np.savez(solved / "models/softmax.npz", W=np.array([{}], dtype=object))
    results = score(kit, solved, list(kit.models))
    assert [results[id].status for id in ("svm_model", "softmax_model", "two_layer_model")] == [
        "failed",
        "failed",
        "not_attempted",
    ]


@pytest.mark.parametrize(("split", "flagged"), [("train", False), ("test", True)])
def test_a_model_trained_on_the_test_images_is_flagged(kit, solved, monkeypatch, split, flagged):
    monkeypatch.setenv("CS231N_DATASET", "shapes")
    monkeypatch.setattr(workspace, "MODELS", solved / "models")
    images, labels = load_images(split)
    pipeline, classifier = Pipeline(mean=120.0, scale=64.0, bias_column=True), LinearSVM()
    X = pipeline(images)
    ridge = np.eye(X.shape[1], dtype=X.dtype) * (10 if flagged else 10_000)
    classifier.W = np.linalg.solve(X.T @ X + ridge, X.T @ np.eye(10, dtype=X.dtype)[labels])
    save_linear("svm", classifier, pipeline)
    result = score(kit, solved, ["svm_model"])["svm_model"]
    assert result.score > 0
    assert ["trained on the test set" in flag for flag in result.flags] == [True] * flagged


@pytest.mark.parametrize(("features", "wrong"), [("hog_colour", "two_layer"), ("pixels", "features")])
def test_one_network_cannot_be_handed_in_for_two_tasks(kit, solved, monkeypatch, features, wrong):
    monkeypatch.setenv("CS231N_DATASET", "shapes")
    monkeypatch.setattr(workspace, "MODELS", solved / "models")
    pipeline = Pipeline(features=features)
    for name in ("two_layer", "features"):
        save_two_layer(name, TwoLayerNet(pipeline.width, 4, 10), pipeline)
    results = score(kit, solved, ["two_layer_model", "features_model"])
    assert "must learn from" in results.pop(f"{wrong}_model").message
    assert "Its accuracy on test data" in results.popitem()[1].message


def test_only_a_test_score_far_above_validation_is_flagged():
    assert suspicious(0.70, 0.52)
    assert not suspicious(0.56, 0.52)
    assert not suspicious(0.30, 0.52)
