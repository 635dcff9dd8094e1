from .fast_layers import *
from .layers import *


def affine_relu_forward(x, w, b):
    a, first = affine_forward(x, w, b)
    out, second = relu_forward(a)
    return out, (first, second)


def affine_relu_backward(dout, cache):
    return affine_backward(relu_backward(dout, cache[1]), cache[0])


def conv_relu_pool_forward(x, w, b, conv_param, pool_param):
    tape = [None] * 3
    x, tape[0] = conv_forward_fast(x, w, b, conv_param)
    x, tape[1] = relu_forward(x)
    x, tape[2] = max_pool_forward_fast(x, pool_param)
    return x, tape


def conv_relu_pool_backward(dout, cache):
    return conv_backward_fast(relu_backward(max_pool_backward_fast(dout, cache[2]), cache[1]), cache[0])


# The student's own helpers, which the networks cannot do without.


def hidden_forward(x, w, b, kind, norm_args, dropout_param):
    tape = {"kind": kind}
    x, tape["affine"] = affine_forward(x, w, b)
    if kind:
        x, tape["norm"] = (batchnorm_forward if kind == "batchnorm" else layernorm_forward)(x, *norm_args)
    x, tape["relu"] = relu_forward(x)
    if dropout_param:
        x, tape["dropout"] = dropout_forward(x, dropout_param)
    return x, tape


def hidden_backward(d, tape):
    if "dropout" in tape:
        d = dropout_backward(d, tape["dropout"])
    d, norm = relu_backward(d, tape["relu"]), []
    if tape["kind"]:
        d, *norm = (batchnorm_backward if tape["kind"] == "batchnorm" else layernorm_backward)(
            d, tape["norm"]
        )
    return (*affine_backward(d, tape["affine"]), *norm)


def add_penalty(value, slopes, params, reg):
    for name in params:
        if name.startswith("W"):
            value += reg / 2 * (params[name] ** 2).sum()
            slopes[name] = slopes[name] + reg * params[name]
    return value, slopes
