"""The layers and the fully connected networks against finite differences, and in float32."""

import numpy as np
import pytest

from cs231n_lib import layers, monte_carlo, optim
from cs231n_lib.classifiers.fc_net import FullyConnectedNet, TwoLayerNet
from cs231n_lib.gradient_check import eval_numerical_gradient, eval_numerical_gradient_array

NORM = [(5, 4), (4,), (4,)]
# The backward pass, the shapes of the arrays, and the forward pass's other arguments.
LAYERS = [
    ("affine_backward", [(4, 2, 3), (6, 5), (5,)], ()),
    ("relu_backward", [(3, 4)], ()),
    ("leaky_relu_backward", [(3, 4)], (0.2,)),
    ("elu_backward", [(3, 4)], (0.7,)),
    ("tanh_backward", [(3, 4)], ()),
    ("sigmoid_backward", [(3, 4)], ()),
    ("maxout_backward", [(4, 6)], (3,)),
    ("batchnorm_backward", NORM, ({"mode": "train", "eps": 0.1},)),
    ("batchnorm_backward_alt", NORM, ({"mode": "train", "eps": 0.1},)),
    ("layernorm_backward", NORM, ({"eps": 0.1},)),
    ("dropout_backward", [(6, 5)], ({"mode": "train", "p": 0.6, "seed": 1},)),
    ("dropout_backward", [(6, 5)], ({"mode": "test", "p": 0.6},)),
]


def both_passes(name, shapes, settings, dtype):
    rng = np.random.default_rng(0)
    arrays = [rng.standard_normal(shape).astype(dtype) for shape in shapes]

    def forward(_=None):
        fresh = [dict(setting) if isinstance(setting, dict) else setting for setting in settings]
        return getattr(layers, name.partition("_backward")[0] + "_forward")(*arrays, *fresh)

    out, cache = forward()
    dout = rng.standard_normal(out.shape).astype(dtype)
    grads = getattr(layers, name)(dout, cache)
    return arrays, forward, dout, grads if isinstance(grads, tuple) else (grads,)


@pytest.mark.parametrize(("name", "shapes", "settings"), LAYERS)
def test_layer_gradients(name, shapes, settings):
    arrays, forward, dout, grads = both_passes(name, shapes, settings, np.float64)
    for array, grad in zip(arrays, grads, strict=True):
        numerical = eval_numerical_gradient_array(lambda _: forward()[0].copy(), array, dout)
        np.testing.assert_allclose(grad, numerical, atol=1e-7)


@pytest.mark.parametrize(("name", "shapes", "settings"), LAYERS)
def test_layers_keep_float32(name, shapes, settings):
    _, forward, _, grads = both_passes(name, shapes, settings, np.float32)
    assert {array.dtype for array in (forward()[0], *grads)} == {np.dtype(np.float32)}


@pytest.mark.parametrize("name", optim.__all__)
def test_update_rules_keep_float32(name):
    w, config = getattr(optim, name)(np.ones(3, np.float32), np.ones(3, np.float32))
    arrays = [w, *(value for value in config.values() if isinstance(value, np.ndarray))]
    assert {array.dtype for array in arrays} == {np.dtype(np.float32)}


@pytest.mark.parametrize("loss", [layers.svm_loss, layers.softmax_loss])
def test_loss_gradients(loss):
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((6, 4)), rng.integers(4, size=6)
    numerical = eval_numerical_gradient(lambda x: loss(x, y)[0], x, verbose=False)
    np.testing.assert_allclose(loss(x, y)[1], numerical, atol=1e-8)
    assert loss(x.astype(np.float32), y)[1].dtype == np.float32


def deep(normalization, keep):
    return lambda: FullyConnectedNet([7, 6], 5, 3, keep, normalization, 0.3, 0.5, np.float64, seed=4)


@pytest.mark.parametrize(
    "build",
    [lambda: TwoLayerNet(5, 6, 3, 0.5, 0.3)]
    + [deep(normalization, keep) for normalization in (None, "batchnorm", "layernorm") for keep in (1, 0.7)],
)
def test_network_gradients(build):
    np.random.seed(0)
    net, X, y = build(), np.random.randn(4, 5), np.array([0, 2, 1, 2])
    for value in net.params.values():
        value += 0.1 * np.random.randn(*value.shape)  # biases of zero could put a ReLU on its kink
    _, grads = net.loss(X, y)
    assert grads.keys() == net.params.keys()
    for name, value in net.params.items():
        numerical = eval_numerical_gradient(lambda _: net.loss(X, y)[0], value, verbose=False)
        np.testing.assert_allclose(grads[name], numerical, atol=1e-7, err_msg=name)


def test_thinned_networks_differ_and_average_to_the_whole_one():
    np.random.seed(0)
    net = FullyConnectedNet([30], 5, 3, dropout_keep_ratio=0.5, weight_scale=0.3)
    X = np.random.randn(4, 5)
    whole = net.loss(X)
    samples = np.array([monte_carlo.thinned(net).loss(X) for _ in range(1000)])
    assert len(np.unique(samples, axis=0)) > 900
    standard_errors = samples.std(axis=0) / np.sqrt(len(samples))
    assert np.all(np.abs(samples.mean(axis=0) - whole) < 4 * standard_errors)
    np.testing.assert_array_equal(net.loss(X), whole)


@pytest.mark.parametrize("setting", [{"normalization": "batch"}, {"dropout_keep_ratio": 0}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        FullyConnectedNet([3], **setting)
