"""Attention against finite differences and against PyTorch."""

import numpy as np
import pytest

from cs231n_lib import attention
from cs231n_lib.attention.block import block_params
from cs231n_lib.gradient_check import eval_numerical_gradient_array

N, T, S, D, HEADS = 2, 3, 5, 6, 3
MASK = np.array([[1, 0, 0, 1, 0], [1, 1, 1, 1, 1], [0, 0, 1, 1, 1]], dtype=bool)
SINGLE = [(N, T, D), (N, S, D), (N, S, 4)]
MULTI = [(N, T, D), (N, S, D), *[(D, D)] * 4]


@pytest.fixture
def normal():
    rng = np.random.default_rng(0)
    return lambda shape: rng.normal(0, 0.7, shape)


@pytest.mark.parametrize(
    ("name", "shapes", "settings"),
    [("attention", SINGLE, [MASK]), ("multi_head_attention", MULTI, [HEADS, MASK])],
)
def test_gradients_match_finite_differences(normal, name, shapes, settings):
    forward, backward = getattr(attention, f"{name}_forward"), getattr(attention, f"{name}_backward")
    inputs = [normal(shape) for shape in shapes]
    out, _, cache = forward(*inputs, *settings)
    dout = normal(out.shape)
    for value, gradient in zip(inputs, backward(dout, cache), strict=True):
        numerical = eval_numerical_gradient_array(lambda _: forward(*inputs, *settings)[0], value, dout)
        np.testing.assert_allclose(gradient, numerical, atol=1e-8)


def test_attention_agrees_with_pytorch(normal):
    torch = pytest.importorskip("torch")
    inputs = [normal(shape) for shape in SINGLE]
    out, _, cache = attention.attention_forward(*inputs, MASK)
    leaves = [torch.tensor(value, requires_grad=True) for value in inputs]
    theirs = torch.nn.functional.scaled_dot_product_attention(*leaves, attn_mask=torch.tensor(MASK))
    dout = normal(out.shape)
    theirs.backward(torch.tensor(dout))
    np.testing.assert_allclose(out, theirs.detach(), atol=1e-12)
    for gradient, leaf in zip(attention.attention_backward(dout, cache), leaves, strict=True):
        np.testing.assert_allclose(gradient, leaf.grad, atol=1e-12)


def test_multi_head_attention_agrees_with_pytorch(normal):
    torch = pytest.importorskip("torch")
    inputs, dout = [normal(shape) for shape in MULTI], normal((N, T, D))
    out, weights, cache = attention.multi_head_attention_forward(*inputs, HEADS, MASK)

    x, memory, Wq, Wk, Wv, Wo = leaves = [torch.tensor(value, requires_grad=True) for value in inputs]
    layer = torch.nn.MultiheadAttention(D, HEADS, bias=False, batch_first=True).double()
    params = {"in_proj_weight": torch.cat([Wq.T, Wk.T, Wv.T]), "out_proj.weight": Wo.T}
    settings = {"attn_mask": torch.tensor(~MASK), "average_attn_weights": False}
    theirs, their_weights = torch.func.functional_call(layer, params, (x, memory, memory), settings)
    theirs.backward(torch.tensor(dout))

    np.testing.assert_allclose(out, theirs.detach(), atol=1e-12)
    np.testing.assert_allclose(weights, their_weights.detach(), atol=1e-12)
    for gradient, leaf in zip(attention.multi_head_attention_backward(dout, cache), leaves, strict=True):
        np.testing.assert_allclose(gradient, leaf.grad, atol=1e-12)


def test_decoder_block_agrees_with_pytorch(normal):
    torch = pytest.importorskip("torch")
    p = {name: normal(value.shape) for name, value in block_params(D, 7).items()}
    x, memory, dout = normal((N, T, D)), normal((N, S, D)), normal((N, T, D))
    out, _, cache = attention.decoder_block_forward(x, memory, p, HEADS)
    dx, dmemory, grads = attention.decoder_block_backward(dout, cache)

    t = {
        name: torch.tensor(value, requires_grad=True)
        for name, value in (p | {"x": x, "memory": memory}).items()
    }
    params = {"linear1.weight": t["W_up"].T, "linear1.bias": t["b_up"]}
    params |= {"linear2.weight": t["W_down"].T, "linear2.bias": t["b_down"]}
    for stage, name in [(1, "self_attn"), (2, "multihead_attn")]:  # their biases start at zero
        params[f"{name}.in_proj_weight"] = torch.cat([t[f"W{role}{stage}"].T for role in "qkv"])
        params[f"{name}.out_proj.weight"] = t[f"Wo{stage}"].T
    for stage in (1, 2, 3):
        params |= {f"norm{stage}.weight": t[f"gamma{stage}"], f"norm{stage}.bias": t[f"beta{stage}"]}
    layer = torch.nn.TransformerDecoderLayer(
        D, HEADS, 7, dropout=0, batch_first=True, norm_first=True
    ).double()
    mask = {"tgt_mask": torch.tensor(~attention.causal_mask(T))}
    theirs = torch.func.functional_call(layer, params, (t["x"], t["memory"]), mask)
    theirs.backward(torch.tensor(dout))

    np.testing.assert_allclose(out, theirs.detach(), atol=1e-10)
    ours = grads | {"x": dx, "memory": dmemory}
    for name, leaf in t.items():
        np.testing.assert_allclose(ours[name], leaf.grad, atol=1e-10, err_msg=name)


def test_positions_are_alike_by_their_distance_alone():
    encoding = attention.positional_encoding(12, 8)
    np.testing.assert_allclose(encoding[3, :4], [np.sin(3), np.cos(3), np.sin(0.3), np.cos(0.3)])
    products = encoding @ encoding.T
    np.testing.assert_allclose(products[1:, 1:], products[:-1, :-1])
