"""The reference convolution, pooling and spatial norms, against finite differences and worked examples."""

import numpy as np
import pytest

from cs231n_lib import layer_utils, layers
from cs231n_lib.classifiers import ThreeLayerConvNet
from cs231n_lib.gradient_check import eval_numerical_gradient, eval_numerical_gradient_array

CONV = {"stride": 2, "pad": 1}
POOL = {"pool_height": 3, "pool_width": 2, "stride": 1}
FILTERS = [(2, 3, 7, 6), (4, 3, 3, 2), (4,)]


@pytest.mark.parametrize(
    ("module", "name", "shapes", "settings"),
    [
        (layers, "conv_{}_naive", FILTERS, [CONV]),
        (layers, "conv_{}_naive", FILTERS, [{"stride": 1, "pad": 0}]),
        (layers, "max_pool_{}_naive", [(2, 3, 5, 4)], [POOL]),
        (layers, "avg_pool_{}_naive", [(2, 3, 5, 4)], [POOL]),
        (layers, "spatial_batchnorm_{}", [(2, 3, 4, 5), (3,), (3,)], [{"mode": "train", "eps": 0.1}]),
        (layers, "spatial_groupnorm_{}", [(2, 6, 3, 4), (1, 6, 1, 1), (1, 6, 1, 1)], [3, {"eps": 0.1}]),
        (layer_utils, "affine_relu_{}", [(3, 2, 2), (4, 5), (5,)], []),
        (layer_utils, "conv_relu_{}", FILTERS, [CONV]),
        (layer_utils, "conv_relu_pool_{}", FILTERS, [CONV, POOL]),
        (layer_utils, "conv_bn_relu_{}", [*FILTERS, (4,), (4,)], [CONV, {"mode": "train"}]),
    ],
)
def test_gradients_match_finite_differences(module, name, shapes, settings):
    forward, backward = (getattr(module, name.format(direction)) for direction in ("forward", "backward"))
    rng = np.random.default_rng(0)
    arrays = [rng.standard_normal(shape) for shape in shapes]
    out, cache = forward(*arrays, *settings)
    dout = rng.standard_normal(out.shape)
    gradients = backward(dout, cache)
    for k, gradient in enumerate(gradients if len(arrays) > 1 else [gradients]):
        numeric = eval_numerical_gradient_array(
            lambda array, k=k: forward(*arrays[:k], array, *arrays[k + 1 :], *settings)[0], arrays[k], dout
        )
        np.testing.assert_allclose(gradient, numeric, atol=1e-7, strict=True)


def test_three_layer_gradients_match_finite_differences():
    np.random.seed(0)
    net = ThreeLayerConvNet((2, 4, 6), 3, 3, 5, 4, weight_scale=0.5, reg=0.3, dtype=np.float64)
    X, y = np.random.randn(3, 2, 4, 6), np.array([0, 3, 1])
    for name, gradient in net.loss(X, y)[1].items():
        numeric = eval_numerical_gradient(lambda _: net.loss(X, y)[0], net.params[name], verbose=False)
        np.testing.assert_allclose(gradient, numeric, atol=1e-7, strict=True)


def test_three_layer_net_stays_in_float32():
    net = ThreeLayerConvNet((3, 8, 8), reg=0.1)
    X = np.ones((2, 3, 8, 8), np.float32)
    assert {array.dtype for array in [net.loss(X), *net.loss(X, np.array([0, 1]))[1].values()]} == {X.dtype}


def test_sizes_of_known_layers():
    assert layers.conv_output_shape((3, 32, 32), 10, (5, 5), 1, 2) == (10, 32, 32)
    assert layers.conv_parameter_count((3, 32, 32), 10, (5, 5)) == 760
    assert layers.conv_output_shape((3, 224, 224), 64, (7, 7), 2, 3) == (64, 112, 112)


@pytest.mark.parametrize("stack", [[], [(3, 1)] * 3, [(5, 2), (2, 2), (3, 1)], [(1, 3), (4, 2)]])
def test_receptive_field_is_the_width_that_leaves_one_unit(stack):
    def units_left(width):
        for size, stride in stack:
            width = len(range(0, width - size + 1, stride))
        return width

    field = layers.receptive_field(stack)
    assert (units_left(field - 1), units_left(field)) == (0, 1)
