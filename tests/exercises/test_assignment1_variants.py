"""Assignment 1's checks accept right answers that differ from the reference, and refuse costly ones."""

from functools import cache

import pytest

from autograder.checker.runner import local_runner
from autograder.checker.verdicts import credit
from autograder.references.build import Builder, draw_cases, targets_of
from autograder.references.declare import Mistake
from autograder.references.materials import Materials, packaged

MATERIALS = Materials(packaged())
TOPICS = MATERIALS.topics("assignment1")
DECLARED = {exercise.id: (exercise, topic.spec(exercise)) for topic in TOPICS for exercise in topic.exercises}
DRAW = "np.random.choice(len(X), batch_size)"
SHUFFLED_EPOCHS = """start = step * batch_size % len(X)
    order = order if start else np.random.permutation(len(X))
    batch = order[start : start + batch_size]"""

GUARDED_LOG = {"log_probs[rows, y])": "np.log(np.exp(log_probs[rows, y]) + 1e-8))"}

RIGHT = [
    ("softmax_loss_vectorized", GUARDED_LOG),
    ("neural_net.TwoLayerNet.loss", GUARDED_LOG),
    ("KNearestNeighbor.compute_distances_no_loops", {"squared, 0)": "squared, 1e-8)"}),
    ("KNearestNeighbor.compute_distances_no_loops", {"np.maximum(squared, 0)": "np.abs(squared)"}),
    (
        "KNearestNeighbor.compute_distances_no_loops",
        {"np.sum(self.X_train**2, axis=1)": "np.diag(self.X_train @ self.X_train.T)"},
    ),
    (
        "KNearestNeighbor.compute_distances_one_loop",
        "return np.stack([np.linalg.norm(self.X_train - x, axis=1) for x in X])",
    ),
    (
        "KNearestNeighbor.predict_labels",
        {"np.argsort(dists, axis=1)": "np.argpartition(dists, k - 1, axis=1)"},
    ),
    ("KNearestNeighbor.predict_labels", {"in voters]": "in voters], dtype=float"}),
    ("svm_loss_vectorized", {"scores[rows, y][:, None]": "np.diag(scores[:, y])[:, None]"}),
    (
        "softmax_loss_naive",
        {"shifted - np.log(np.sum(np.exp(shifted)))": "np.log(np.exp(shifted) / np.exp(shifted).sum())"},
    ),
    (
        "softmax_loss_vectorized",
        """
        targets = np.eye(W.shape[1])[y]
        powers = np.exp(X @ W - (X @ W).max(axis=1)[:, None])
        p = powers / powers.sum(axis=1)[:, None]
        loss = -(targets * np.log(p)).sum() / len(y) + reg * (W * W).sum()
        return loss, X.T @ (p - targets) / len(y) + 2 * reg * W
        """,
    ),
    ("LinearClassifier.train", {DRAW: "np.random.permutation(len(X))[:batch_size]"}),
    ("LinearClassifier.train", {DRAW: "np.random.default_rng().integers(len(X), size=batch_size)"}),
    ("LinearClassifier.train", {f"batch = {DRAW}": SHUFFLED_EPOCHS, "self.W -=": "self.W = self.W -"}),
    ("TwoLayerNet.train", {f"batch = {DRAW}": SHUFFLED_EPOCHS, "(step + 1) %": "step %"}),
    ("TwoLayerNet.train", {"self.predict(X[batch]) == y[batch]": "self.loss(X).argmax(axis=1) == y"}),
    ("max_backward", {"(x >= y)": "np.heaviside(x - y, 0.5)", "(x < y)": "np.heaviside(y - x, 0.5)"}),
    ("gates.sigmoid_forward", {"1 / (1 + np.exp(-x))": "(1 + np.tanh(x / 2)) / 2"}),
    ("topological_order", {"for node in ready:": "for node in ready[-1:]:"}),
]

COSTLY = [
    ("KNearestNeighbor.compute_distances_no_loops", "return self.compute_distances_one_loop(X)", "loops"),
    ("KNearestNeighbor.compute_distances_one_loop", "return self.compute_distances_two_loops(X)", "loops"),
    (
        "KNearestNeighbor.compute_distances_no_loops",
        "return np.linalg.norm(X[:, None] - self.X_train, axis=2)",
        "memory",
    ),
    ("svm_loss_vectorized", "return svm_loss_naive(W, X, y, reg)", "loops"),
    ("softmax_loss_vectorized", "return softmax_loss_naive(W, X, y, reg)", "loops"),
    (
        "softmax_loss_vectorized",
        {"X.T @ dscores": "(X[:, :, None] * dscores[:, None]).sum(axis=0)"},
        "memory",
    ),
    ("LinearClassifier.predict", "return np.array([np.argmax(x @ self.W) for x in X])", "loops"),
]


@pytest.fixture(scope="module")
def attempt():
    """attempt(id, change, broken) judges the reference with edits or a new body, and some files broken."""
    with local_runner() as runner:
        builder = Builder(MATERIALS, runner, targets_of(TOPICS))

        @cache
        def cases(id):
            exercise, spec = DECLARED[id]
            return builder.answered(spec, draw_cases(exercise, "variants"))

        def judge(id, change, broken=()):
            exercise, spec = DECLARED[id]
            variant = Mistake("", "", body=change) if isinstance(change, str) else Mistake("", "", change)
            files = builder.mistaken(exercise, variant) | dict.fromkeys(broken, b"def (")
            return builder.verdicts(spec, cases(id), [files])[0]

        yield judge


@pytest.mark.parametrize(("id", "change"), RIGHT, ids=[id for id, _ in RIGHT])
def test_a_right_variant_passes_without_a_warning(attempt, id, change):
    assert [problem for verdict in attempt(id, change) for problem in verdict.faults + verdict.warnings] == []


@pytest.mark.parametrize(("id", "change", "kind"), COSTLY, ids=[id for id, *_ in COSTLY])
def test_right_numbers_at_too_high_a_cost_fail_for_that_reason(attempt, id, change, kind):
    assert {fault.kind for verdict in attempt(id, change) for fault in verdict.faults} == {kind}


def test_the_whole_gradient_to_both_sides_of_a_tie_passes_with_a_warning(attempt):
    verdicts = attempt("max_backward", {"x < y": "x <= y"})
    assert credit(verdicts) == 1
    assert "slope 2" in verdicts[-1].warnings[0]


@pytest.mark.parametrize(
    ("broken", "needs_it", "spared"),
    [
        ("classifiers/softmax.py", "softmax_loss_naive", ["svm_loss_vectorized", "LinearClassifier.train"]),
        ("classifiers/linear_svm.py", "svm_loss_naive", ["softmax_loss_naive", "LinearClassifier.predict"]),
        ("gates.py", "graph_forward", ["topological_order"]),
    ],
)
def test_a_syntax_error_costs_only_what_needs_the_file(attempt, broken, needs_it, spared):
    assert credit(attempt(needs_it, {}, [broken])) == 0
    assert [credit(attempt(id, {}, [broken])) for id in spared] == [1] * len(spared)
