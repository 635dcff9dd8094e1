"""The recurrent layers against finite differences and against PyTorch."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import rnn_layers
from cs231n_lib.clipping import clip_gradients
from cs231n_lib.gradient_check import eval_numerical_gradient, eval_numerical_gradient_array
from cs231n_lib.rnn_layers.probes import gradient_reach, trace_gates

N, T, D, H = 2, 5, 3, 4
LAYERS = {
    "rnn_step": [(N, D), (N, H), (D, H), (H, H), (H,)],
    "rnn": [(N, T, D), (N, H), (D, H), (H, H), (H,)],
    "lstm_step": [(N, D), (N, H), (N, H), (D, 4 * H), (H, 4 * H), (4 * H,)],
    "lstm": [(N, T, D), (N, H), (D, 4 * H), (H, 4 * H), (4 * H,)],
    "temporal_affine": [(N, T, D), (D, H), (H,)],
}


def draw(shapes, seed=0):
    rng = np.random.default_rng(seed)
    return [rng.normal(0, 0.7, shape) for shape in shapes]


def passes(name):
    return getattr(rnn_layers, f"{name}_forward"), getattr(rnn_layers, f"{name}_backward")


@pytest.mark.parametrize("name", LAYERS)
def test_gradients_match_finite_differences(name):
    forward, backward = passes(name)
    inputs = draw(LAYERS[name])
    *outputs, cache = forward(*inputs)
    upstream = draw([out.shape for out in outputs], seed=1)
    for value, gradient in zip(inputs, backward(*upstream, cache), strict=True):
        numerical = eval_numerical_gradient_array(
            lambda _: np.stack(forward(*inputs)[:-1]), value, np.stack(upstream)
        )
        np.testing.assert_allclose(gradient, numerical, atol=1e-8)


@pytest.mark.parametrize("name", LAYERS)
def test_float32_stays_float32(name):
    forward, backward = passes(name)
    *outputs, cache = forward(*(value.astype(np.float32) for value in draw(LAYERS[name])))
    assert {array.dtype for array in [*outputs, *backward(*outputs, cache)]} == {np.dtype(np.float32)}


def test_embedding_gradient_with_repeated_words():
    x = np.array([[0, 3, 3], [3, 1, 0]])
    W, dout = draw([(5, D), (2, 3, D)])
    numerical = eval_numerical_gradient_array(lambda W: rnn_layers.word_embedding_forward(x, W)[0], W, dout)
    cache = rnn_layers.word_embedding_forward(x, W)[1]
    np.testing.assert_allclose(rnn_layers.word_embedding_backward(dout, cache), numerical, atol=1e-8)


def test_temporal_softmax_matches_finite_differences_and_pytorch():
    (x,) = draw([(N, T, 6)])
    y, mask = np.arange(N * T).reshape(N, T) % 6, np.arange(T) < np.array([[5], [2]])
    loss, dx = rnn_layers.temporal_softmax_loss(x, y, mask)
    numerical = eval_numerical_gradient(
        lambda x: rnn_layers.temporal_softmax_loss(x, y, mask)[0], x, verbose=False
    )
    np.testing.assert_allclose(dx, numerical, atol=1e-8)

    torch = pytest.importorskip("torch")
    theirs = torch.nn.functional.cross_entropy(torch.tensor(x[mask]), torch.tensor(y[mask]), reduction="sum")
    assert loss == pytest.approx(theirs.item() / N)


@pytest.mark.parametrize("cell_type", ["rnn", "lstm"])
def test_agrees_with_pytorch(cell_type):
    torch = pytest.importorskip("torch")
    inputs = draw(LAYERS[cell_type])
    (dh,) = draw([(N, T, H)], seed=1)
    forward, backward = passes(cell_type)
    h, cache = forward(*inputs)

    x, h0, Wx, Wh, b = leaves = [torch.tensor(value, requires_grad=True) for value in inputs]
    # PyTorch's blocks are in the order i, f, g, o.
    order = np.arange(4 * H).reshape(4, H)[[0, 1, 3, 2]].ravel() if cell_type == "lstm" else np.arange(H)
    weights = {"weight_ih_l0": Wx.T[order], "weight_hh_l0": Wh.T[order], "bias_ih_l0": b[order]}
    weights["bias_hh_l0"] = torch.zeros_like(b)
    layer = getattr(torch.nn, cell_type.upper())(D, H, batch_first=True).double()
    state = (h0[None], torch.zeros_like(h0[None])) if cell_type == "lstm" else h0[None]
    theirs, _ = torch.func.functional_call(layer, weights, (x, state))
    theirs.backward(torch.tensor(dh))

    np.testing.assert_allclose(h, theirs.detach(), atol=1e-12)
    for gradient, leaf in zip(backward(dh, cache), leaves, strict=True):
        np.testing.assert_allclose(gradient, leaf.grad, atol=1e-12)


@given(st.integers(0, 1000), st.floats(0.01, 20))
def test_clipping_bounds_the_length_and_keeps_the_direction(seed, max_norm):
    grads = dict(zip("ab", draw([(3, 4), (5,)], seed), strict=True))
    clipped, norm = clip_gradients(grads, max_norm)
    before, after = (np.concatenate([g.ravel() for g in each.values()]) for each in (grads, clipped))
    assert norm == pytest.approx(np.linalg.norm(before))
    np.testing.assert_allclose(after, before / norm * min(norm, max_norm))


def test_gradients_vanish_and_explode_as_the_notebooks_say():
    assert gradient_reach("rnn", 0.5)[30] == pytest.approx(0.5**30, rel=0.5)
    assert 100 < gradient_reach("rnn", 2)[-1] < 1.3**60
    assert gradient_reach("lstm", 0.5, forget_bias=0)[30] < 1e-5
    assert gradient_reach("lstm", 0.5, forget_bias=4)[30] > 0.3


def test_probed_gates_are_the_real_gates():
    names = ("W_embed", "Wx", "Wh", "b")
    p = dict(zip(names, draw([(6, D), *LAYERS["lstm"][2:]]), strict=True))
    sequence = np.array([4, 0, 5, 5, 2])
    traces = trace_gates(p, sequence)
    x = p["W_embed"][sequence]
    h = rnn_layers.lstm_forward(x[None], np.zeros((1, H)), p["Wx"], p["Wh"], p["b"])[0][0]
    a = x @ p["Wx"] + np.vstack([np.zeros(H), h[:-1]]) @ p["Wh"] + p["b"]
    gates = np.hstack([traces["input gate"], traces["forget gate"], traces["output gate"]])
    np.testing.assert_allclose(gates, 1 / (1 + np.exp(-a[:, : 3 * H])), atol=1e-12)
    np.testing.assert_allclose(traces["output gate"] * np.tanh(traces["cell"]), h, atol=1e-12)
