"""Layers, losses, update rules and networks agree with PyTorch in float64."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import initialization, layers, optim
from cs231n_lib.classifiers.fc_net import FullyConnectedNet
from cs231n_lib.solver import Solver, cosine

torch = pytest.importorskip("torch")
torch.set_num_threads(1)  # the arrays are tiny
F = torch.nn.functional

generators = st.integers(0, 2**32).map(np.random.default_rng)
sizes, several = st.integers(1, 7), st.integers(2, 7)
shapes = st.lists(st.integers(1, 4), min_size=1, max_size=4).map(tuple)
shares = st.floats(0.05, 0.95)


def assert_close(ours, theirs):
    assert np.shape(ours) == tuple(theirs.shape)
    np.testing.assert_allclose(ours, theirs.detach().numpy(), rtol=1e-8, atol=1e-9)


def assert_layer_agrees(rng, name, theirs, shapes, *settings, suffix=""):
    arrays = [rng.standard_normal(shape) for shape in shapes]
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    out, cache = getattr(layers, f"{name}_forward")(*arrays, *settings)
    expected = theirs(*tensors)
    assert_close(out, expected)

    dout = rng.standard_normal(out.shape)
    expected.backward(torch.tensor(dout))
    grads = getattr(layers, f"{name}_backward{suffix}")(dout, cache)
    for grad, tensor in zip(grads if len(arrays) > 1 else [grads], tensors, strict=True):
        assert_close(grad, tensor.grad)


@given(generators, sizes, shapes, sizes)
def test_affine(rng, N, example, M):
    shapes = [(N, *example), (np.prod(example), M), (M,)]
    assert_layer_agrees(rng, "affine", lambda x, w, b: F.linear(x.flatten(1), w.T, b), shapes)


@pytest.mark.parametrize("name", ["relu", "leaky_relu", "elu", "tanh", "sigmoid"])
@given(rng=generators, shape=shapes, setting=st.lists(shares, max_size=1))
def test_activations(name, rng, shape, setting):
    setting = setting if name in ("leaky_relu", "elu") else []
    assert_layer_agrees(rng, name, lambda x: getattr(F, name)(x, *setting), [shape], *setting)


@given(generators, sizes, sizes, sizes)
def test_maxout(rng, N, M, k):
    assert_layer_agrees(rng, "maxout", lambda x: F.max_pool1d(x, k), [(N, M * k)], k)


@given(generators, sizes, several, st.sampled_from([0.1, 3, 300]))
def test_losses(rng, N, C, spread):
    x, y = spread * rng.standard_normal((N, C)), rng.integers(C, size=N)
    # PyTorch's hinge loss also divides by the number of classes.
    pairs = {
        layers.softmax_loss: F.cross_entropy,
        layers.svm_loss: lambda x, y: C * F.multi_margin_loss(x, y),
    }
    for ours, theirs in pairs.items():
        scores = torch.tensor(x, requires_grad=True)
        expected = theirs(scores, torch.tensor(y))
        expected.backward()
        loss, dx = ours(x, y)
        assert_close(loss, expected)
        assert_close(dx, scores.grad)


@given(generators, several, sizes, shares, st.sampled_from([1e-5, 0.1]), st.sampled_from(["", "_alt"]))
def test_batch_norm(rng, N, D, momentum, eps, suffix):
    bn_param = {"mode": "train", "eps": eps, "momentum": momentum}
    mean, var = torch.zeros(2, D, dtype=torch.float64)

    def theirs(x, gamma, beta):
        return F.batch_norm(x, mean, var, gamma, beta, bn_param["mode"] == "train", 1 - momentum, eps)

    for _ in range(3):
        assert_layer_agrees(rng, "batchnorm", theirs, [(N, D), (D,), (D,)], bn_param, suffix=suffix)
    var *= (N - 1) / N  # PyTorch's running variance is the unbiased one
    assert_close(bn_param["running_mean"], mean)
    assert_close(bn_param["running_var"], var)

    bn_param["mode"] = "test"
    arrays = [rng.standard_normal(shape) for shape in [(1, D), D, D]]
    assert_close(layers.batchnorm_forward(*arrays, bn_param)[0], theirs(*map(torch.tensor, arrays)))


@given(generators, sizes, sizes, st.sampled_from([1e-5, 0.1]))
def test_layer_norm(rng, N, D, eps):
    def theirs(x, gamma, beta):
        return F.layer_norm(x, (D,), gamma, beta, eps)

    assert_layer_agrees(rng, "layernorm", theirs, [(N, D), (D,), (D,)], {"eps": eps})


@given(generators, shapes, shares, st.booleans())
def test_dropout_with_the_same_mask(rng, shape, p, training):
    torch.manual_seed(0)
    factors = F.dropout(torch.ones(shape, dtype=torch.float64), 1 - p, training)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np.random, "random", lambda shape: (factors == 0).double().numpy())
        dropout_param = {"mode": "train" if training else "test", "p": p}
        assert_layer_agrees(rng, "dropout", lambda x: x * factors, [shape], dropout_param)


@pytest.mark.parametrize("name", optim.__all__)
@given(rng=generators, shape=shapes, rate=shares, a=shares, b=shares, eps=st.sampled_from([1e-8, 0.01]))
def test_update_rules(name, rng, shape, rate, a, b, eps):
    config, optimizer, settings = {
        "sgd": ({}, "SGD", {}),
        "sgd_momentum": ({"momentum": a}, "SGD", {"momentum": a}),
        "sgd_nesterov": ({"momentum": a}, "SGD", {"momentum": a, "nesterov": True}),
        "adagrad": ({"epsilon": eps}, "Adagrad", {"eps": eps}),
        "rmsprop": ({"decay_rate": a, "epsilon": eps}, "RMSprop", {"alpha": a, "eps": eps}),
        "adam": ({"beta1": a, "beta2": b, "epsilon": eps}, "Adam", {"betas": (a, b), "eps": eps}),
    }[name]
    config["learning_rate"] = rate
    w = rng.standard_normal(shape)
    tensor = torch.tensor(w, requires_grad=True)
    theirs = getattr(torch.optim, optimizer)([tensor], lr=rate, **settings)
    for dw in rng.standard_normal((5, *shape)):
        w, config = getattr(optim, name)(w, dw, config)
        tensor.grad = torch.tensor(dw)
        theirs.step()
        assert_close(w, tensor)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("xavier_init", "xavier_normal_"), ("he_init", "kaiming_normal_")]
)
def test_initial_scales(ours, theirs):
    np.random.seed(0)
    torch.manual_seed(0)
    expected = getattr(torch.nn.init, theirs)(torch.empty(500, 150)).std().item()
    assert getattr(initialization, ours)(150, 500).std() == pytest.approx(expected, rel=0.02)


def torch_loss(params, depth, normalization, X, y):
    h = torch.tensor(X)
    for i in range(1, depth):
        h = h @ params[f"W{i}"] + params[f"b{i}"]
        if normalization == "batchnorm":
            h = F.batch_norm(h, None, None, params[f"gamma{i}"], params[f"beta{i}"], training=True)
        elif normalization:
            h = F.layer_norm(h, h.shape[1:], params[f"gamma{i}"], params[f"beta{i}"])
        h = F.relu(h)
    return F.cross_entropy(h @ params[f"W{depth}"] + params[f"b{depth}"], torch.tensor(y))


def random_network(rng, hidden_dims, normalization, reg):
    net = FullyConnectedNet(hidden_dims, 4, 3, normalization=normalization, reg=reg, dtype=np.float64)
    net.params = {name: rng.standard_normal(value.shape) for name, value in net.params.items()}
    return net, {name: torch.tensor(value, requires_grad=True) for name, value in net.params.items()}


@given(generators, st.lists(several, max_size=4), st.sampled_from([None, "batchnorm", "layernorm"]), shares)
def test_fully_connected_net(rng, hidden_dims, normalization, reg):
    net, params = random_network(rng, hidden_dims, normalization, reg)
    X, y = rng.standard_normal((6, 4)), rng.integers(3, size=6)
    penalty = sum(value.square().sum() for name, value in params.items() if name.startswith("W"))
    expected = torch_loss(params, net.num_layers, normalization, X, y) + reg / 2 * penalty
    expected.backward()
    loss, grads = net.loss(X, y)
    assert_close(loss, expected)
    for name, tensor in params.items():
        assert_close(grads[name], tensor.grad)


def test_the_solver_follows_adamw_with_a_cosine_schedule():
    rng = np.random.default_rng(0)
    net, params = random_network(rng, [6, 5], "layernorm", 0)
    X, y = rng.standard_normal((12, 4)), rng.integers(3, size=12)
    settings = {"update_rule": "adam", "optim_config": {"learning_rate": 0.05}, "weight_decay": 0.3}
    settings |= {"schedule": cosine(), "batch_size": 4, "num_epochs": 3, "shuffle": False}
    Solver(net, {"X_train": X, "y_train": y}, metric=lambda net: 0, **settings).train()

    groups = [
        {"params": [value], "weight_decay": 0.3 * name.startswith("W")} for name, value in params.items()
    ]
    optimizer = torch.optim.AdamW(groups, lr=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 9)
    for start in [0, 4, 8] * 3:
        optimizer.zero_grad()
        torch_loss(params, 3, "layernorm", X[start : start + 4], y[start : start + 4]).backward()
        optimizer.step()
        schedule.step()
    for name, tensor in params.items():
        assert_close(net.params[name], tensor)
