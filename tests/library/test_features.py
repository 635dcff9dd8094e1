import colorsys
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import features
from cs231n_lib.features import color_histogram_hsv, extract_features, hog_colour, hog_feature, rgb2gray
from cs231n_lib.preprocessing import (
    center,
    feature_scales,
    pca_whitening,
    principal_components,
    reconstruct,
    zca_whitening,
)

SEEDS = st.integers(0, 2**32 - 1)


def pictures(seed, *shape):
    return np.random.default_rng(seed).integers(0, 256, (*shape, 3), np.uint8)


def hog_by_loops(image):
    down, right = np.gradient(image @ [0.299, 0.587, 0.114])
    votes = np.zeros((image.shape[0] // 8, image.shape[1] // 8, 9))
    for row, column in np.ndindex(down.shape):
        degrees = math.degrees(math.atan2(down[row, column], right[row, column]))
        for k in range(9):
            away = abs((degrees - 20 * k + 90) % 180 - 90)
            strength = math.hypot(down[row, column], right[row, column])
            votes[row // 8, column // 8, k] += strength * max(0, 1 - away / 20)
    return np.sqrt(votes / 64).ravel()


def test_hog_agrees_with_loops_for_a_batch_and_for_one_image():
    images = pictures(0, 3, 16, 24)
    expected = [hog_by_loops(image) for image in images]
    np.testing.assert_allclose(hog_feature(images), expected, atol=1e-3)
    np.testing.assert_allclose(hog_feature(images[1]), expected[1], atol=1e-3)


def test_hog_ignores_which_side_of_an_edge_is_brighter():
    images = pictures(1, 2, 32, 32)
    np.testing.assert_allclose(hog_feature(255 - images), hog_feature(images), atol=1e-3)


@given(SEEDS, st.sampled_from([(10, 0, 255), (7, 40, 360), (1, 0, 1)]))
def test_hues_agree_with_the_standard_library(seed, bins):
    nbin, low, high = bins
    images = pictures(seed, 2, 5, 4)
    for image, counts in zip(images, color_histogram_hsv(images, *bins, normalized=False), strict=True):
        hues = [high * colorsys.rgb_to_hsv(*pixel)[0] + 1e-9 for pixel in image.reshape(-1, 3).tolist()]
        np.testing.assert_array_equal(counts, np.histogram(hues, nbin, (low, high))[0])


def test_a_flat_grey_image_has_no_edges_and_one_hue():
    assert hog_colour(np.full((1, 32, 32, 3), 90, np.uint8))[0].round(2).tolist() == [0] * 144 + [1] + [0] * 9


def test_batches_do_not_change_the_features(monkeypatch):
    images = pictures(2, 5, 32, 32)
    whole = hog_colour(images)
    monkeypatch.setattr(features, "BATCH", 2)
    np.testing.assert_allclose(hog_colour(images), whole, atol=1e-4)
    assert hog_colour(images[:0]).shape == (0, 154)


def test_a_feature_function_of_the_wrong_shape_is_named():
    with pytest.raises(ValueError, match=r"feature_fns\[1\] returned shape \(2, 8, 8\)"):
        extract_features(pictures(3, 2, 8, 8), [hog_feature, rgb2gray])


@given(SEEDS, st.integers(2, 6))
def test_preprocessing_does_what_the_notebook_says(seed, D):
    rng = np.random.default_rng(seed)
    X = (
        rng.standard_normal((40, D)) @ (np.eye(D) + 0.1 * rng.standard_normal((D, D))) * rng.uniform(1, 9, D)
        + 5
    )
    centered = center(X, X)
    np.testing.assert_allclose(np.std(centered / feature_scales(X), axis=0), 1)
    variances, components = principal_components(X)
    np.testing.assert_allclose(variances, np.linalg.svd(centered, compute_uv=False) ** 2 / 40)
    lost = centered - reconstruct(centered, components, 1)
    assert np.sum(lost**2) / 40 == pytest.approx(variances[1:].sum())

    pca, zca = pca_whitening(variances, components, D, 1e-12), zca_whitening(variances, components, 1e-12)
    for matrix in (pca, zca):
        np.testing.assert_allclose(np.cov(centered @ matrix, rowvar=False, bias=True), np.eye(D), atol=1e-8)
    np.testing.assert_allclose(zca, zca.T, atol=1e-12)
    assert np.linalg.norm(centered @ zca - centered) <= np.linalg.norm(centered @ pca - centered)
