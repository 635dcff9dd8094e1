"""`python -m autograder check`, in a released folder."""

import os
import shutil

import pytest

from autograder.checker.runner import SpawningRunner
from autograder.checker.workspace import Workspace
from tests.working import check, edit, run, write_function

NAIVE, VECTORIZED = "svm_loss_naive", "svm_loss_vectorized"
SVM = "cs231n_lib/classifiers/linear_svm.py"
NO_LOOPS = "KNearestNeighbor.compute_distances_no_loops"
KNN = "classifiers.k_nearest_neighbor:"


def test_progress_says_what_to_do_next(starter):
    done = run("student", "check", cwd=starter)
    assert done.returncode == 1
    assert "0 of 80 points" in done.stdout
    assert "Next: KNearestNeighbor.compute_distances_two_loops, in 1_knn." in done.stdout


def test_a_known_mistake_gets_partial_credit_and_its_hint(solved):
    edit(solved / SVM, "dW / N + 2 * reg * W", "dW / N + W * reg")
    result = check(solved, NAIVE)[NAIVE]
    assert result["status"] == "failed"
    assert 0 < result["score"] < result["max_score"]
    assert all(part in result["message"] for part in ("dW is wrong", "off by", "Right: loss", "W (", "reg="))
    assert result["hint"]


def test_an_unknown_mistake_gets_observations_and_no_hint(solved):
    edit(solved / SVM, "dW / N + 2 * reg * W", "dW / N + 2 * reg * np.tanh(W)")
    result = check(solved, NAIVE)[NAIVE]
    assert result["hint"] is None
    assert "fails only where reg > 0" in result["message"]
    assert "disagrees with the numerical gradient of your own loss" in result["message"]


def test_a_gradient_that_fits_a_wrong_loss_points_at_the_loss(solved):
    edit(solved / SVM, "scores[y[i]] + 1", "scores[y[i]] + 1.9")
    assert "does agree with the numerical gradient of your own loss" in check(solved, NAIVE)[NAIVE]["message"]


def test_an_exception_shows_the_students_own_line(solved):
    write_function(solved, f"classifiers.linear_svm:{NAIVE}", "scores = np.dot(W, W)\nreturn 0, W")
    result = check(solved, NAIVE)[NAIVE]
    assert result["status"] == "error"
    assert f"ValueError at {SVM}, line" in result["message"]
    assert "`scores = np.dot(W, W)`" in result["message"]


@pytest.mark.parametrize(
    "body",
    [
        "return self.compute_distances_two_loops(X)",
        "return np.array(list(map(lambda x: np.linalg.norm(self.X_train - x, axis=1), X)))",
        "return np.apply_along_axis(lambda x: np.linalg.norm(self.X_train - x, axis=1), 1, X)",
    ],
)
def test_a_loop_in_any_disguise_earns_nothing(solved, body):
    write_function(solved, KNN + NO_LOOPS, body)
    result = check(solved, NO_LOOPS)[NO_LOOPS]
    assert result["score"] == 0
    assert "loops over" in result["message"]


def test_broadcasting_to_three_axes_is_caught_by_its_memory(solved):
    write_function(solved, KNN + NO_LOOPS, "return np.sqrt(((X[:, None] - self.X_train) ** 2).sum(axis=2))")
    assert "allocates more than" in check(solved, NO_LOOPS)[NO_LOOPS]["message"]


def test_printing_plotting_and_a_changed_argument_cost_nothing(solved):
    noise = """import matplotlib.pyplot as plt
    from tqdm import trange
    import scipy.spatial
    figure, axes = plt.subplots()
    for _ in trange(3):
        print(f"{X} {W}", np.log(-np.ones(2)))
    X *= 2; W = W / 2; reg = reg * 4
    N = len(X)"""
    edit(solved / SVM, "N = len(X)", noise)
    edit(solved / SVM, "dscores / N + 2 * reg * W", "dscores / N / 2 + reg * W")
    result = check(solved, VECTORIZED)[VECTORIZED]
    assert result["status"] == "passed"
    assert "changes its argument X" in result["warnings"][0]


def test_a_package_that_grading_lacks_is_refused_at_home_too(solved):
    write_function(solved, KNN + NO_LOOPS, "import PIL.Image\nreturn PIL.Image.new('L', (1, 1))")
    assert "PIL is not available" in check(solved, NO_LOOPS)[NO_LOOPS]["message"]


def test_the_function_to_mend_first_is_named_and_no_hint_blames_its_caller(solved):
    edit(solved / "cs231n_lib/classifiers/k_nearest_neighbor.py", "[:, :k]", "[:, :1]")
    result = check(solved, "cross_validate")["cross_validate"]
    assert result["message"].startswith("Mend KNearestNeighbor.predict_labels first")
    assert result["hint"] is None


def test_a_missing_library_never_resolves_to_the_reference(starter):
    shutil.rmtree(starter / "cs231n_lib")
    results = check(starter, NAIVE, "cross_validate")
    assert [result["score"] for result in results.values()] == [0, 0]
    assert "is missing" in results[NAIVE]["message"]


def test_a_change_to_given_code_is_pointed_out(solved):
    edit(solved / "cs231n_lib/gradient_check.py", "import numpy", "import os\nimport numpy")
    assert "Grading uses the original" in check(solved, NAIVE)[NAIVE]["warnings"][0]


def test_files_saved_on_windows_and_an_ascii_locale_make_no_difference(solved):
    for path in (solved / "cs231n_lib").rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (solved / SVM).write_bytes("\ufeff# ∂L/∂W\r\n".encode() + (solved / SVM).read_bytes())
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run("student", "check", "--only", NAIVE, cwd=solved, env=locale)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Warning" not in done.stdout


def test_a_damaged_reference_is_named_and_the_litter_of_macos_is_not(solved):
    path = solved / "exercises/references/assignment1/svm.ref"
    path.with_name("._svm.ref").write_bytes(b"attributes")
    assert check(solved, NAIVE)[NAIVE]["status"] == "passed"
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + bytes(50) + data[len(data) // 2 + 50 :])
    done = run("student", "check", "--only", NAIVE, "--only", VECTORIZED, cwd=solved)
    assert done.stderr == f"{path} is damaged. Copy it again from the release.\n"


def test_code_that_walks_a_set_gets_the_same_result_every_time(solved):
    write_function(solved, f"classifiers.linear_svm:{NAIVE}", "raise ValueError(set('abcdefghijkl'))")
    assert check(solved, NAIVE) == check(solved, NAIVE)


def test_without_fork_the_results_are_the_same(solved):
    edit(solved / SVM, "dW / N + 2 * reg * W", "dW / N + reg * W")
    write_function(solved, KNN + NO_LOOPS, "import os\nos._exit(0)")
    ids = [NAIVE, VECTORIZED, NO_LOOPS]
    workspace = Workspace.open(solved)
    spawned = workspace.check(workspace.engine(SpawningRunner()), ids)
    assert [vars(checked.result) for checked in spawned] == list(check(solved, *ids).values())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "--only", "svm_los_naive"], "Did you mean svm_loss_naive"),
        (["check", "--only", "predict_labels"], "Did you mean KNearestNeighbor.predict_labels"),
        (["check", "nowhere"], "There is no folder nowhere"),
        (["check", "datasets"], "is not an assignment folder"),
        (["carry", "nowhere"], "is not an assignment folder"),
        (["update", "README.md"], "unpack it"),
        (["carry", "."], "does not come before"),
        (["data", "fetch", "cifar11"], "cifar10"),
    ],
)
def test_a_slip_gets_one_clear_line(starter, arguments, said):
    done = run("student", *arguments, cwd=starter)
    assert done.returncode == 2
    assert said in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_cache_kept_in_a_global_fails(solved):
    write_function(solved, "gates:multiply_forward", "global kept\nkept = x, y\nreturn x * y, None")
    write_function(solved, "gates:multiply_backward", "return dout * kept[1], dout * kept[0]")
    results = check(solved, "multiply_forward", "multiply_backward")
    assert [result["status"] for result in results.values()] == ["passed", "failed"]
