"""The nearest-neighbour classifier and its cross-validation, against plain Python."""

import math
from statistics import multimode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib.classifiers import KNearestNeighbor
from cs231n_lib.cross_validation import cross_validate

seeds, sizes = st.integers(0, 2**32), st.integers(1, 7)


def trained(X, y):
    classifier = KNearestNeighbor()
    classifier.train(X, y)
    return classifier


def plain_vote(point, X, y, k):
    nearest = sorted(range(len(X)), key=lambda j: math.dist(point, X[j]))[:k]
    return min(multimode(y[nearest]))


@pytest.mark.parametrize("version", ["two_loops", "one_loop", "no_loops"])
@given(seed=seeds, num_test=sizes, num_train=sizes, D=sizes)
def test_distances_are_euclidean_even_between_equal_points(version, seed, num_test, num_train, D):
    points = np.random.default_rng(seed).standard_normal((7, D))
    X, X_train = points[:num_test], points[-num_train:]
    dists = getattr(trained(X_train, np.zeros(num_train, int)), f"compute_distances_{version}")(X)
    np.testing.assert_allclose(dists, [[math.dist(a, b) for b in X_train] for a in X], atol=1e-6)


@given(seed=seeds, k=sizes, num_loops=st.integers(0, 2))
def test_the_commonest_label_wins_and_the_smallest_breaks_a_tie(seed, k, num_loops):
    rng = np.random.default_rng(seed)
    X, y, queries = rng.standard_normal((7, 2)), rng.integers(0, 4, 7), rng.standard_normal((5, 2))
    predictions = trained(X, y).predict(queries, k, num_loops)
    assert list(predictions) == [plain_vote(point, X, y, k) for point in queries]


@pytest.mark.parametrize("num_loops", [0, 1, 2])
def test_raw_pixels_do_not_wrap_around(num_loops):
    classifier = trained(np.array([[0], [16], [250]], np.uint8), np.arange(3))
    assert list(classifier.predict(np.array([[15], [240]], np.uint8), 1, num_loops)) == [1, 2]


@pytest.mark.parametrize("setting", [{"k": 0}, {"k": 4}, {"num_loops": 3}])
def test_impossible_settings_are_refused(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
        trained(np.eye(3), np.arange(3)).predict(np.eye(3), **setting)


def test_images_must_be_flattened_first():
    with pytest.raises(ValueError, match=r"shape \(N, D\)"):
        trained(np.zeros((2, 4, 4, 3)), np.arange(2))


def test_each_fold_is_scored_by_the_others():
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((23, 2)), rng.integers(0, 3, 23)

    def accuracy(k, fold):
        rest = [i for i in range(23) if i not in fold]
        return np.mean([plain_vote(X[i], X[rest], y[rest], k) == y[i] for i in fold])

    expected = [[accuracy(k, fold) for fold in (range(8), range(8, 16), range(16, 23))] for k in (4, 1)]
    np.testing.assert_allclose(cross_validate(X, y, [4, 1], 3), expected)
