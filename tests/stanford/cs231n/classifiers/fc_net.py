from builtins import object, range

import numpy as np
from cs231n.layer_utils import *
from cs231n.layers import *


class TwoLayerNet(object):
    def __init__(self, input_dim=3072, hidden_dim=100, num_classes=10, weight_scale=1e-3, reg=0.0):
        self.params, self.reg = {}, reg
        for k, shape in [("1", (input_dim, hidden_dim)), ("2", (hidden_dim, num_classes))]:
            self.params["W" + k] = np.random.normal(0, weight_scale, shape)
            self.params["b" + k] = np.zeros(shape[1])

    def loss(self, X, y=None):
        p, g = self.params, {}
        hidden, first = affine_relu_forward(X, p["W1"], p["b1"])
        s, second = affine_forward(hidden, p["W2"], p["b2"])
        if y is None:
            return s
        value, d = softmax_loss(s, y)
        d, g["W2"], g["b2"] = affine_backward(d, second)
        d, g["W1"], g["b1"] = affine_relu_backward(d, first)
        return add_penalty(value, g, p, self.reg)


class FullyConnectedNet(object):
    def __init__(
        self,
        hidden_dims,
        input_dim=3072,
        num_classes=10,
        dropout=1,
        normalization=None,
        reg=0.0,
        weight_scale=1e-2,
        dtype=np.float32,
        seed=None,
    ):
        self.normalization, self.reg, self.dtype = normalization, reg, dtype
        sizes, p = [input_dim] + hidden_dims + [num_classes], {}
        self.num_layers = len(sizes) - 1
        for k in range(1, len(sizes)):
            p["W%d" % k], p["b%d" % k] = (
                np.random.normal(0, weight_scale, sizes[k - 1 : k + 1]),
                np.zeros(sizes[k]),
            )
            if normalization and k < self.num_layers:
                p["gamma%d" % k], p["beta%d" % k] = np.ones(sizes[k]), np.zeros(sizes[k])
        self.params = {name: array.astype(dtype) for name, array in p.items()}
        self.use_dropout = dropout != 1
        self.dropout_param = dict(mode="train", p=dropout) if self.use_dropout else {}
        if self.use_dropout and seed is not None:
            self.dropout_param.update(seed=seed)
        start = {"mode": "train"} if normalization == "batchnorm" else {}
        self.bn_params = [dict(start) for _ in hidden_dims if normalization]

    def loss(self, X, y=None):
        for settings in self.bn_params + [self.dropout_param]:
            if "mode" in settings:
                settings["mode"] = "train" if y is not None else "test"
        p, g, tapes, x, last = self.params, {}, {}, X.astype(self.dtype), self.num_layers
        for k in range(1, last):
            norm = self.normalization and (p["gamma%d" % k], p["beta%d" % k], self.bn_params[k - 1])
            x, tapes[k] = hidden_forward(
                x, p["W%d" % k], p["b%d" % k], self.normalization, norm, self.dropout_param
            )
        s, top = affine_forward(x, p["W%d" % last], p["b%d" % last])
        if y is None:
            return s
        value, d = softmax_loss(s, y)
        d, g["W%d" % last], g["b%d" % last] = affine_backward(d, top)
        for k in reversed(tapes):
            d, *found = hidden_backward(d, tapes[k])
            g.update(zip([name + str(k) for name in ("W", "b", "gamma", "beta")], found))
        return add_penalty(value, g, p, self.reg)
