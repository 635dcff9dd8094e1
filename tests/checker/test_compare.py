import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checker.compare import compare_form, compare_values
from autograder.checker.patterns import array_pattern
from autograder.checker.replies import Reply
from autograder.checker.suite import StoredCase
from autograder.checker.verdicts import Verdict


@given(st.integers(0, 10**6), st.floats(-3, 6))
def test_rounding_passes_and_an_error_of_five_in_ten_thousand_does_not(seed, exponent):
    expected = np.random.default_rng(seed).standard_normal((3, 4)) * 10**exponent
    assert compare_values("dx", expected * (1 + 1e-12), expected) is None
    assert compare_values("dx", expected * 1.0005, expected).kind == "values"


@pytest.mark.parametrize(
    ("got", "problem"),
    [
        ("NoneType", "db is None, expected an array of numbers"),
        (np.ones(()), "db has shape (), expected (3,)"),
        (np.ones((1, 3)), "db has shape (1, 3), expected (3,)"),
        (np.array([1, np.nan, 1]), "db is NaN in 1 of 3 entries"),
        (np.zeros((0, 123456789)), "db has a huge shape, expected (3,)"),
    ],
)
def test_form_is_judged_first_and_nothing_broadcasts(got, problem):
    assert compare_form("db", got, np.ones(3)).problem == problem


def changed(array, index):
    array = array.copy()
    array[index] += np.arange(1, array[index].size + 1).reshape(array[index].shape)
    return array


@pytest.mark.parametrize(
    ("shape", "spoil", "remark"),
    [
        ((5, 3), lambda a: -a, "has the wrong sign"),
        ((5, 3), lambda a: a / 2, "divided by 2"),
        ((5, 3), lambda a: a * 7, "times 7, the length of axis 0 of x"),
        ((5, 3), lambda a: a * 1.7, "a constant factor"),
        ((5, 3), lambda a: a + 1, "off by the same amount"),
        ((5, 3), lambda a: a.T, "the transpose"),
        ((5, 3), lambda a: a.ravel(), "once reshaped"),
        ((5, 3), lambda a: a[::-1], "in the wrong places"),
        ((2, 2, 4, 5), lambda a: changed(a, np.s_[:, :, ::3]), "only at the border"),
        ((2, 5, 4), lambda a: changed(a, np.s_[:, 3]), "only dx[:, 3, :] is wrong (in a sequence"),
        ((2, 5, 4), lambda a: changed(a, np.s_[:, :4]), "only dx[:, 4, :] is right"),
        ((3, 8), lambda a: changed(a, np.s_[:, 2:4]), "Only columns 2 to 3 of dx are wrong"),
        ((5, 3), lambda a: np.maximum(a, 0), "Every wrong entry of dx is zero"),
        ((5, 3), np.tanh, None),
    ],
)
def test_what_the_numbers_show(shape, spoil, remark):
    expected = np.random.default_rng(0).standard_normal(shape)
    got = spoil(expected)
    fault = compare_values("dx", got, expected)
    verdict = Verdict(
        StoredCase({"x": np.ones((7, 9))}, [], {"dx": expected}), Reply(), [fault], [], {"dx": got}
    )
    said = array_pattern(verdict, fault, hidden=False)
    assert said is None if remark is None else remark in said


@pytest.mark.parametrize(
    ("divisor", "remark"),
    [
        (lambda N, D: N, "dx is the answer divided by 2, the length of axis 0 of x."),
        (lambda N, D: D, "dx is the answer divided by 2, the length of axis 1 of x."),
        (lambda N, D: 2, "dx is the answer divided by 2."),
        (lambda N, D: N * D / 2, "dx is off by a constant factor, 0.5."),
    ],
)
def test_a_factor_is_named_only_by_what_fits_every_case(divisor, remark):
    verdicts = []
    for shape in [(2, 2), (3, 5)]:
        x = np.random.default_rng(0).standard_normal(shape)
        got = x / divisor(*shape)
        case = StoredCase({"x": x}, [], {"dx": x})
        verdicts.append(Verdict(case, Reply(), [compare_values("dx", got, x)], [], {"dx": got}))
    assert array_pattern(verdicts[0], verdicts[0].faults[0], False, verdicts) == remark
