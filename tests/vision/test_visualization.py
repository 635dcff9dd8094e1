import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import visualization
from cs231n_lib.data import shapes
from cs231n_lib.gradient_check import eval_numerical_gradient
from cs231n_lib.pretrained import load_scene_net
from cs231n_lib.pretrained.resnet import build_resnet18
from cs231n_lib.visualization.restyling import total_style_loss
from cs231n_lib.visualization.smoothing import smooth
from exercises.assignment3.image_gradients import draw_weights
from exercises.harness.visualization import TinyNetwork


def slope(function, x):
    return eval_numerical_gradient(function, x.copy(), verbose=False)


def unit(g):
    return g / np.linalg.norm(g)


@pytest.fixture
def tiny():
    rng = np.random.default_rng(0)
    return TinyNetwork(draw_weights(rng, 5, 2, 4)), rng.standard_normal((1, 3, 2, 4))


def test_saliency_matches_finite_differences(tiny):
    model, X = tiny
    maps = visualization.compute_saliency_maps(np.concatenate([X, -2 * X]), np.array([3, 1]), model)
    expected = slope(lambda x: model.forward(x)[0][0, 1], -2 * X)
    np.testing.assert_allclose(maps[1], np.abs(expected[0]).max(axis=0), atol=1e-7)


def test_the_steps_follow_the_finite_differences_of_their_objectives(tiny):
    model, X = tiny
    loser = model.forward(X)[0].argmin()
    steps = [
        (visualization.make_fooling_image(X, loser, model, 0.5, 1), lambda x: model.forward(x)[0][0, loser]),
        (
            visualization.class_visualization_update_step(X, model, 2, 0.3, 0.5),
            lambda x: model.forward(x)[0][0, 2] - 0.3 * np.sum(x**2),
        ),
        (
            visualization.deepdream_step(X, "layer1", model, 0.5),
            lambda x: np.sum(model.forward(x, end="layer1")[0] ** 2) / 2,
        ),
    ]
    for stepped, objective in steps:
        np.testing.assert_allclose(stepped - X, 0.5 * unit(slope(objective, X)), atol=1e-7)


@given(st.tuples(*[st.integers(1, 3)] * 4))
def test_the_style_gradient_matches_finite_differences(shape):
    features, other = np.random.default_rng(1).standard_normal((2, *shape))
    target = visualization.gram_matrix(other)
    expected = slope(lambda x: visualization.style_loss(x, target, 1.7)[0], features)
    np.testing.assert_allclose(visualization.style_loss(features, target, 1.7)[1], expected, atol=1e-6)


def test_a_gram_matrix_is_the_mean_product_of_two_channels():
    features = np.random.default_rng(2).standard_normal((2, 3, 4, 5))
    assert visualization.gram_matrix(features)[1, 0, 2] == pytest.approx(
        np.mean(features[1, 0] * features[1, 2]) / 3
    )


def test_the_style_gradient_of_several_layers_matches_finite_differences(resnet_tensors):
    model = build_resnet18(resnet_tensors)
    X, style, direction = np.random.default_rng(3).standard_normal((3, 1, 3, 24, 24))
    targets = {
        name: visualization.gram_matrix(model.forward(style, end=name)[0]) for name in ("layer2", "stem")
    }
    above, below = (total_style_loss(X + h * direction, targets, model)[0] for h in (1e-7, -1e-7))
    gradient = total_style_loss(X, targets, model)[1]
    assert np.sum(gradient * direction) == pytest.approx((above - below) / 2e-7, rel=1e-4)


@given(st.integers(1, 7), st.integers(1, 7))
def test_smoothing_is_its_own_backward_pass(height, width):
    x, dout = np.random.default_rng(5).standard_normal((2, 1, 3, height, width))
    assert np.sum(smooth(x, 1.5) * dout) == pytest.approx(np.sum(x * smooth(dout, 1.5)))
    np.testing.assert_allclose(smooth(x, 0), x, atol=1e-12)


def test_the_linear_head_is_where_its_objective_is_flat():
    features, y = np.random.default_rng(4).normal(1, 1, (6, 8)), np.array([0, 2, 2, 1, 0, 2])
    W, b = visualization.fit_linear_head(features, y, 4, 0.2)

    def objective(W, b):
        return np.sum((features @ W + b - np.eye(4)[y]) ** 2) / 6 + 0.2 * np.sum(W**2)

    np.testing.assert_allclose(slope(lambda W: objective(W, b), W), 0, atol=1e-8)
    np.testing.assert_allclose(slope(lambda b: objective(W, b), b), 0, atol=1e-8)


def test_the_loops_reach_their_aims_on_the_scene_net():
    model = load_scene_net()
    X, style = np.split(model.preprocess(shapes.load("val")[0][:2]), 2)

    def output(image, layer):
        return model.forward(model.preprocess([image]), end=layer)[0]

    assert output(visualization.create_class_visualization(4, model, steps=60), "scores").argmax() == 4
    dream = visualization.deepdream(X, "layer2", model)
    assert np.linalg.norm(output(dream, "layer2")) > 1.5 * np.linalg.norm(model.forward(X, end="layer2")[0])
    targets = {"layer1": visualization.gram_matrix(model.forward(style, end="layer1")[0])}
    restyled = model.preprocess([visualization.restyle(X, style, model, ["layer1"])])
    assert total_style_loss(restyled, targets, model)[0] < 0.1 * total_style_loss(X, targets, model)[0]
