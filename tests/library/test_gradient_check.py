"""The numerical gradients, on which the other tests of gradients rely."""

import numpy as np
import pytest

from cs231n_lib.gradient_check import (
    eval_numerical_gradient,
    eval_numerical_gradient_array,
    grad_check_sparse,
    rel_error,
)


@pytest.fixture
def x():
    return np.random.default_rng(0).standard_normal((3, 4))


def test_it_finds_a_known_gradient_and_rejects_one_that_is_slightly_off(x):
    before = x.copy()
    numerical = eval_numerical_gradient(lambda x: np.sum(np.sin(x)), x, verbose=False)
    assert rel_error(numerical, np.cos(x)) < 1e-8
    assert rel_error(numerical, 1.0005 * np.cos(x)) > 1e-4
    np.testing.assert_array_equal(x, before)


def test_a_function_may_return_a_view_of_its_argument(x):
    upstream = np.arange(12.0).reshape(4, 3)
    np.testing.assert_allclose(eval_numerical_gradient_array(lambda x: x.T, x, upstream), upstream.T)


def test_the_argument_is_restored_when_the_function_raises(x):
    before = x.copy()
    with pytest.raises(ZeroDivisionError):
        eval_numerical_gradient(lambda x: 1 / 0, x)
    np.testing.assert_array_equal(x, before)


@pytest.mark.parametrize(("factor", "error"), [(2, 0), (1, 1 / 3)])
def test_the_sparse_check_prints_the_error_of_each_entry(x, capsys, factor, error):
    grad_check_sparse(lambda x: np.sum(x**2), x, factor * x, num_checks=4)
    errors = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()[1:]]
    assert errors == pytest.approx([error] * 4, abs=0.01)


def test_integers_and_mismatched_shapes_are_refused(x):
    with pytest.raises(TypeError, match="Convert it to float64"):
        eval_numerical_gradient(np.sum, np.arange(3))
    with pytest.raises(ValueError, match=r"\(3, 4\).*\(4,\)"):
        rel_error(x, x[0])
    with pytest.raises(ValueError, match=r"\(4, 3\).*\(3, 4\)"):
        grad_check_sparse(np.sum, x, x.T)
