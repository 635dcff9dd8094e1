"""Deep ConvNets: their gradients, their limits, and their files."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import workspace
from cs231n_lib.convnet import (
    Affine,
    BatchNorm,
    Conv,
    ConvNet,
    Dropout,
    GlobalAvgPool,
    GroupNorm,
    MaxPool,
    ReLU,
    Shortcut,
)
from cs231n_lib.convnet.specs import KINDS
from cs231n_lib.data import load_images
from cs231n_lib.gradient_check import eval_numerical_gradient
from cs231n_lib.saved import score
from cs231n_lib.saved.convnet import load_convnet, rebuild, save_convnet
from cs231n_lib.saved.format import BadModel, SavedModel, load, save
from cs231n_lib.solver import Solver

HEAD = [GlobalAvgPool(), Affine(10)]
EVERY_KIND = [
    *(Conv(3, size=1), Shortcut(1), Conv(4), MaxPool(), BatchNorm()),
    *(Conv(4), GroupNorm(2), Shortcut(2), ReLU(), Shortcut(4), MaxPool()),
    *(Dropout(0.8), GlobalAvgPool(), Affine(5), BatchNorm(), Shortcut(1), Affine(10)),
]


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "MODELS", tmp_path)
    monkeypatch.setenv("CS231N_DATASET", "shapes")
    return tmp_path


def test_gradients_match_finite_differences():
    np.random.seed(0)
    net = ConvNet(EVERY_KIND, (3, 8, 9), dtype=np.float64)
    X, y = np.random.uniform(0, 255, (4, 8, 9, 3)), np.arange(4)

    def loss():
        np.random.seed(1)
        return net.loss(X, y)

    grads = loss()[1]
    assert grads.keys() == net.params.keys()
    for name, gradient in grads.items():
        numeric = eval_numerical_gradient(lambda _: loss()[0], net.params[name], verbose=False, h=1e-6)
        np.testing.assert_allclose(gradient, numeric, atol=1e-6, strict=True)


def test_training_stays_in_float32_and_scores_do_not_depend_on_the_batch():
    np.random.seed(0)
    net = ConvNet(EVERY_KIND)
    X = np.random.randint(0, 256, (4, 32, 32, 3), np.uint8)
    assert {gradient.dtype for gradient in net.loss(X, np.arange(4))[1].values()} == {np.dtype(np.float32)}
    np.testing.assert_allclose(net.loss(X)[:1], net.loss(X[:1]), atol=1e-5)


def test_a_trained_network_scores_the_same_from_its_file(models):
    np.random.seed(0)
    net = ConvNet([Conv(12, stride=2), MaxPool(), BatchNorm(), ReLU(), Dropout(np.float32(0.9)), Affine(10)])
    (X, y), (X_val, y_val) = load_images("train", 1500), load_images("val")
    data = {"X_train": X, "y_train": y, "X_val": X_val, "y_val": y_val}
    solver = Solver(
        net, data, update_rule="adam", optim_config={"learning_rate": 5e-3}, num_epochs=3, verbose=False
    )
    solver.train()
    save_convnet("convnet", net)
    assert score(models / "convnet.npz", "val", ("convnet",)) == pytest.approx(solver.best_val_acc, abs=0.002)
    assert solver.best_val_acc > 0.3
    np.testing.assert_array_equal(load_convnet("convnet").loss(X[:5]), net.loss(X[:5]))


def test_every_kind_of_layer_survives_saving(models):
    assert {type(layer) for layer in EVERY_KIND} == set(KINDS.values())
    save_convnet("convnet", ConvNet(EVERY_KIND))
    assert load_convnet("convnet").layers == tuple(EVERY_KIND)


@pytest.mark.parametrize(
    ("design", "message"),
    [
        (lambda: [Affine(4000), Affine(10)], "12,332,010 parameters, and the limit is 5,000,000. Layer 1"),
        (
            lambda: [Conv(128), Conv(128), *HEAD],
            "multiplications for each image, and the limit is 150,000,000",
        ),
        (lambda: [Conv(400, size=1), Conv(1, size=11), *HEAD], "multiplications"),
        (
            lambda: [Conv(1000, size=1), ReLU(), *HEAD],
            "activations for each image, and the limit is 1,500,000",
        ),
        (lambda: [ReLU()] * 100 + HEAD, "102 layers.* limit is 100"),
        (lambda: [], "at least 1"),
        (lambda: [Conv(8)], r"Add Affine\(10\)"),
        (lambda: [ReLU, *HEAD], "Remember the brackets"),
        (lambda: [Affine(8), Conv(8), *HEAD], "Layer 2.* needs feature maps"),
        (lambda: [MaxPool(8), MaxPool(8), *HEAD], "Layer 2.* 4x4 maps"),
        (lambda: [Conv(8), GroupNorm(3), *HEAD], "8 channels"),
        (lambda: [Conv(8), Shortcut(1), *HEAD], "cannot be added"),
        (lambda: [Conv(3), Shortcut(2), *HEAD], "come before it"),
        (lambda: [Conv(8, size=4)], "must be odd"),
        (lambda: [Conv(8.0)], "whole number"),
        (lambda: [Dropout(0)], "above 0"),
    ],
)
def test_a_bad_design_is_explained(design, message):
    with pytest.raises(ValueError, match=message):
        ConvNet(design())


def test_images_with_channels_first_are_explained():
    with pytest.raises(ValueError, match=r"\(N, 32, 32, 3\)"):
        ConvNet(HEAD).loss(np.zeros((2, 3, 32, 32)))


def test_a_file_that_describes_a_huge_network_is_refused_with_the_limit(models):
    entries = [{"kind": "Affine", "units": units} for units in (16_000, 16_000, 10)]
    save("convnet", SavedModel("convnet", "shapes", {"layers": entries}, {}))
    with pytest.raises(BadModel, match="limit is 5,000,000"):
        score(models / "convnet.npz", "val", ("convnet",))


@pytest.mark.parametrize(
    ("arrays", "message"),
    [({"W3": np.ones((2, 2))}, "W3 has shape"), ({"running_var1": -np.ones(4)}, "negative")],
)
def test_a_file_with_wrong_arrays_is_refused(models, arrays, message):
    save_convnet("convnet", ConvNet(EVERY_KIND))
    saved = load(models / "convnet.npz")
    saved.arrays.update(arrays)
    with pytest.raises(BadModel, match=message):
        rebuild(saved)


json_values = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.just("TEXT") | st.just([1]) | st.just({})
)
settings = st.dictionaries(
    st.sampled_from(["filters", "size", "units", "keep", "over", "TEXT"]), json_values, max_size=2
)
entries = st.builds(
    lambda kind, rest: {"kind": kind, **rest}, st.sampled_from(list(KINDS)) | json_values, settings
)


@given(st.lists(entries | json_values, max_size=3) | json_values)
def test_any_description_without_weights_is_refused_and_never_quoted(layers):
    with pytest.raises(BadModel) as refusal:
        rebuild(SavedModel("convnet", "shapes", {"layers": layers}, {}))
    assert "TEXT" not in str(refusal.value)
