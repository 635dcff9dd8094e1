"""Convolution, pooling, the spatial norms and whole ConvNets agree with PyTorch, in values and gradients."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import convnet, fast_layers, layer_utils, layers
from cs231n_lib.classifiers import ThreeLayerConvNet

torch = pytest.importorskip("torch")
F = torch.nn.functional

few = st.integers(1, 4)
rngs = st.integers(0, 2**32).map(np.random.default_rng)


def assert_agree(module, name, settings, peer, arrays, rng, tolerance=1e-9, clear=True):
    out, cache = getattr(module, name.format("forward"))(*arrays, *settings)
    dout = clear * rng.standard_normal(out.shape).astype(out.dtype)
    gradients = getattr(module, name.format("backward"))(dout, cache)
    tensors = [torch.tensor(array, dtype=torch.float64, requires_grad=True) for array in arrays]
    expected = peer(*tensors)
    expected = [expected, *torch.autograd.grad(expected, tensors, torch.tensor(dout, dtype=torch.float64))]
    for got, want in zip([out, *(gradients if len(arrays) > 1 else [gradients])], expected, strict=True):
        want = want.detach().numpy().astype(arrays[0].dtype)
        np.testing.assert_allclose(got, want, rtol=0, atol=tolerance * (1 + np.abs(want).max()), strict=True)


@st.composite
def windows(draw, most_pad):
    """An image shape, and a window, stride and pad that fit it, with or without rows left over."""
    window = draw(few), draw(few)
    pad = draw(st.integers(0, most_pad(window)))
    H, W = (max(1, extent - 2 * pad) + draw(st.integers(0, 6)) for extent in window)
    return (draw(few), draw(st.sampled_from([1, 3, 9])), H, W), window, draw(few), pad


@pytest.mark.parametrize(("module", "name"), [(layers, "conv_{}_naive"), (fast_layers, "conv_{}_fast")])
@given(geometry=windows(lambda window: 4), filters=few, rng=rngs)
def test_convolution(module, name, geometry, filters, rng):
    shape, window, stride, pad = geometry
    arrays = [rng.standard_normal(size) for size in (shape, (filters, shape[1], *window), filters)]
    settings = [{"stride": stride, "pad": pad}]
    assert_agree(module, name, settings, lambda *tensors: F.conv2d(*tensors, stride, pad), arrays, rng)


@pytest.mark.parametrize("kind", ["max", "avg"])
@given(geometry=windows(lambda window: min(window) // 2), ties=st.booleans(), rng=rngs)
def test_pooling(kind, geometry, ties, rng):
    shape, window, stride, pad = geometry
    x = rng.integers(-3, 1, shape).astype(float) if ties else rng.standard_normal(shape)
    settings = [{"pool_height": window[0], "pool_width": window[1], "stride": stride, "pad": pad}]
    versions = [(fast_layers, "fast")] + [(layers, "naive")] * (pad == 0)
    pool = getattr(F, f"{kind}_pool2d")
    for module, version in versions:
        assert_agree(
            module, f"{kind}_pool_{{}}_{version}", settings, lambda x: pool(x, window, stride, pad), [x], rng
        )


@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize(
    ("x_shape", "w_shape", "pad", "dtype"),
    [
        ((20, 3, 21, 26), (24, 3, 5, 5), 2, np.float64),  # few channels, and an odd height
        ((24, 2, 33, 35), (40, 2, 3, 4), 0, np.float32),
        ((12, 24, 16, 16), (32, 24, 3, 3), 1, np.float32),  # Winograd with whole tiles
        ((40, 17, 15, 13), (33, 17, 3, 3), 0, np.float32),  # and with tiles that hang over the edge
        ((30, 32, 5, 8), (40, 32, 3, 3), 2, np.float32),
        ((5, 24, 21, 16), (26, 24, 5, 5), 2, np.float32),
        ((24, 8, 14, 19), (16, 8, 5, 5), 0, np.float32),
        ((7, 16, 20, 22), (20, 16, 5, 5), 1, np.float64),
    ],
)
def test_the_methods_for_large_inputs(x_shape, w_shape, pad, dtype, pooled):
    rng = np.random.default_rng(0)
    arrays = [rng.standard_normal(shape).astype(dtype) for shape in (x_shape, w_shape, w_shape[:1])]
    tolerance = 2e-5 if dtype is np.float32 else 1e-9
    settings = [{"stride": 1, "pad": pad}] + [{"pool_height": 2, "pool_width": 2, "stride": 2}] * pooled
    module, name = (layer_utils, "conv_relu_pool_{}") if pooled else (fast_layers, "conv_{}_fast")

    def peer(*tensors):
        out = F.conv2d(*tensors, padding=pad)
        return F.max_pool2d(F.relu(out), 2) if pooled else out

    clear = True
    if pooled:  # where two values of a window are within rounding, either may get the gradient
        out = F.conv2d(*map(torch.tensor, arrays), padding=pad)
        first, second = out.unfold(2, 2, 2).unfold(3, 2, 2).flatten(4).topk(2).values.unbind(4)
        clear = (first - second > tolerance * out.abs().max()).numpy()
        assert clear.mean() > 0.999
    assert_agree(module, name, settings, peer, arrays, rng, tolerance, clear)


@given(shape=st.tuples(few, few, st.integers(2, 5), few), rng=rngs)
def test_spatial_batchnorm(shape, rng):
    arrays = [rng.standard_normal(size) for size in (shape, shape[1], shape[1])]

    def peer(x, gamma, beta):
        return F.batch_norm(x, None, None, gamma, beta, training=True)

    assert_agree(layers, "spatial_batchnorm_{}", [{"mode": "train"}], peer, arrays, rng)
    running = {"running_mean": rng.standard_normal(shape[1]), "running_var": rng.uniform(0.5, 2, shape[1])}
    expected = F.batch_norm(*map(torch.tensor, [arrays[0], *running.values(), *arrays[1:]]))
    np.testing.assert_allclose(
        layers.spatial_batchnorm_forward(*arrays, {"mode": "test"} | running)[0], expected
    )


@given(N=few, G=few, per_group=few, H=st.integers(2, 5), W=few, rng=rngs)
def test_groupnorm(N, G, per_group, H, W, rng):
    C = G * per_group
    arrays = [rng.standard_normal(shape) for shape in ((N, C, H, W), (1, C, 1, 1), (1, C, 1, 1))]

    def peer(x, gamma, beta):
        return F.group_norm(x, G, gamma.ravel(), beta.ravel())

    assert_agree(layers, "spatial_groupnorm_{}", [G, {}], peer, arrays, rng)


def assert_networks_agree(net, X, y, peer_loss):
    net.params = {name: np.random.randn(*value.shape) / 2 for name, value in net.params.items()}
    tensors = {name: torch.tensor(value, requires_grad=True) for name, value in net.params.items()}
    expected = peer_loss(torch.tensor(X), torch.tensor(y), tensors)
    expected.backward()
    loss, grads = net.loss(X, y)
    assert loss == pytest.approx(expected.item(), rel=1e-10)
    for name, tensor in tensors.items():
        np.testing.assert_allclose(grads[name], tensor.grad.numpy(), atol=1e-9, strict=True)


def test_three_layer_convnet():
    def peer_loss(x, y, p):
        x = F.max_pool2d(F.relu(F.conv2d(x, p["W1"], p["b1"], padding=2)), 2).flatten(1)
        scores = F.relu(x @ p["W2"] + p["b2"]) @ p["W3"] + p["b3"]
        return F.cross_entropy(scores, y) + 0.1 * sum(p[name].square().sum() for name in ("W1", "W2", "W3"))

    np.random.seed(0)
    net = ThreeLayerConvNet((3, 6, 8), 4, 5, 7, reg=0.2, dtype=np.float64)
    assert_networks_agree(net, np.random.randn(5, 3, 6, 8), np.arange(5), peer_loss)


def test_deep_convnet():
    def peer_loss(x, y, p):
        x = F.max_pool2d(F.conv2d((x.permute(0, 3, 1, 2) - 120) / 64, p["W1"], p["b1"], padding=1), 2)
        x = F.relu(F.batch_norm(x, None, None, p["gamma3"], p["beta3"], training=True))
        x = x + F.group_norm(F.conv2d(x, p["W5"], p["b5"]), 2, p["gamma6"].ravel(), p["beta6"].ravel())
        x = F.conv2d(x, p["W8"], p["b8"], stride=2, padding=2).mean(dim=(2, 3))
        return F.cross_entropy(x @ p["W10"] + p["b10"], y)

    np.random.seed(0)
    design = [convnet.Conv(4), convnet.MaxPool(), convnet.BatchNorm(), convnet.ReLU()]
    design += [convnet.Conv(4, size=1), convnet.GroupNorm(2), convnet.Shortcut(over=2)]
    design += [convnet.Conv(6, size=5, stride=2), convnet.GlobalAvgPool(), convnet.Affine(10)]
    net = convnet.ConvNet(design, (3, 10, 13), dtype=np.float64)
    assert_networks_agree(net, np.random.uniform(0, 255, (5, 10, 13, 3)), np.arange(5), peer_loss)
