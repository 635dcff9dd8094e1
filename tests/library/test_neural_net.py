"""The two-layer network of Assignment 1."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib.classifiers.neural_net import TwoLayerNet
from cs231n_lib.gradient_check import eval_numerical_gradient
from cs231n_lib.toy_points import spirals


def problem(seed, N):
    rng = np.random.default_rng(seed)
    net = TwoLayerNet(4, 5, 3)
    net.params = {name: rng.standard_normal(weights.shape) for name, weights in net.params.items()}
    return net, rng.standard_normal((N, 4)), rng.integers(0, 3, N)


@given(seed=st.integers(0, 2**32), N=st.integers(1, 6), reg=st.floats(0, 1))
def test_gradients_match_finite_differences(seed, N, reg):
    net, X, y = problem(seed, N)
    _, grads = net.loss(X, y, reg)
    for name, weights in net.params.items():
        numerical = eval_numerical_gradient(lambda _: net.loss(X, y, reg)[0], weights, verbose=False, h=1e-6)
        np.testing.assert_allclose(grads[name], numerical, atol=1e-7)


def test_the_loss_is_cross_entropy_plus_a_penalty_on_the_weights_alone():
    net = TwoLayerNet(1, 2, 2)
    params = {"W1": [[1.0, -1.0]], "b1": [1.0, 1.0], "W2": [[1.0, -1.0], [5.0, 7.0]], "b2": [-1.0, 1.0]}
    net.params = {name: np.array(values) for name, values in params.items()}
    X = np.array([[2.0]])  # the hidden units are 3 and 0
    assert net.loss(X).tolist() == [[2, -2]]
    assert net.loss(X, np.array([1]), reg=0.1)[0] == pytest.approx(np.log(1 + np.exp(4)) + 0.1 * (2 + 76))


def test_it_learns_spirals_in_float32():
    np.random.seed(0)
    X, y, X_val, y_val = *spirals(60, seed=0), *spirals(60, seed=1)
    X = X.astype(np.float32)
    net = TwoLayerNet(2, 30, 3, std=0.5, dtype=np.float32)
    history = net.train(X, y, X_val, y_val, 0.5, 0.99, num_iters=603, batch_size=30)
    assert [len(values) for values in history.values()] == [603, 100, 100]
    assert history["val_acc_history"][-1] > 0.9
    assert {gradient.dtype for gradient in net.loss(X, y, 0.1)[1].values()} == {np.dtype(np.float32)}
