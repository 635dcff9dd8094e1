"""The SVM and softmax losses, and the classifiers trained on them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import classifiers
from cs231n_lib.gradient_check import eval_numerical_gradient

SVM = [classifiers.svm_loss_naive, classifiers.svm_loss_vectorized]
SOFTMAX = [classifiers.softmax_loss_naive, classifiers.softmax_loss_vectorized]


@st.composite
def problems(draw):
    N, D, C = (draw(st.integers(1, 5)) for _ in range(3))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return (
        rng.standard_normal((D, C)),
        rng.standard_normal((N, D)),
        rng.integers(0, C, N),
        draw(st.floats(0, 2)),
    )


@pytest.mark.parametrize("loss", SVM + SOFTMAX)
@given(problem=problems())
def test_gradients_match_finite_differences(loss, problem):
    W, *rest = problem
    numerical = eval_numerical_gradient(lambda W: loss(W, *rest)[0], W, verbose=False, h=1e-6)
    np.testing.assert_allclose(loss(W, *rest)[1], numerical, atol=1e-7)


@pytest.mark.parametrize(("versions", "expected"), [(SVM, 0.6), (SOFTMAX, 0.517)])
def test_the_worked_examples_of_the_notebooks(versions, expected):
    W, X, y = np.array([[2.0, 1.6, -3.0]]), np.ones((2, 1)), np.zeros(2, int)
    for loss in versions:
        assert loss(W, X, y, 0.0)[0] == pytest.approx(expected, abs=1e-3)
        assert loss(W, X, y, 0.1)[0] == pytest.approx(expected + 0.1 * (4 + 2.56 + 9), abs=1e-3)


@pytest.mark.parametrize(("naive", "vectorized"), [SVM, SOFTMAX])
@given(problem=problems())
def test_the_two_versions_agree(naive, vectorized, problem):
    assert naive(*problem)[0] == pytest.approx(vectorized(*problem)[0])


@pytest.mark.parametrize("loss", SOFTMAX)
def test_softmax_survives_a_confident_mistake(loss):
    value, dW = loss(np.array([[3000.0, -3000.0]]), np.ones((1, 1)), np.array([1]), 0.0)
    assert (value, dW.tolist()) == (6000, [[1, -1]])


@pytest.mark.parametrize("kind", [classifiers.LinearSVM, classifiers.Softmax])
def test_training_separates_clusters_and_keeps_float32(kind, capsys):
    np.random.seed(0)
    y = np.arange(90) % 3
    X = (4 * np.eye(3)[y] + 0.5 * np.random.randn(90, 3)).astype(np.float32)
    classifier = kind()
    losses = classifier.train(X, y, learning_rate=0.05, num_iters=120, batch_size=20, verbose=True)
    assert len(losses) == 120 and losses[-1] < losses[0] / 5
    assert list(classifier.predict(X)) == list(y)
    assert classifier.W.dtype == classifier.loss(X, y, 0.1)[1].dtype == np.float32
    assert [line.split()[1] for line in capsys.readouterr().out.splitlines()] == ["0", "100", "119"]
    assert classifier.train(X, y, num_iters=1, batch_size=20)[0] < losses[0] / 5
