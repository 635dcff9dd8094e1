import numpy as np

from ..fast_layers import *
from ..layer_utils import *
from ..layers import *


class ThreeLayerConvNet(object):
    def __init__(
        self,
        input_dim=(3, 32, 32),
        num_filters=32,
        filter_size=7,
        hidden_dim=100,
        num_classes=10,
        weight_scale=1e-3,
        reg=0.0,
        dtype=np.float32,
    ):
        self.params, self.reg, self.dtype = {}, reg, dtype
        C, H, W = input_dim
        for k, shape, outputs in [
            ("1", (num_filters, C, filter_size, filter_size), num_filters),
            ("2", (num_filters * (H // 2) * (W // 2), hidden_dim), hidden_dim),
            ("3", (hidden_dim, num_classes), num_classes),
        ]:
            self.params["W" + k] = np.random.normal(0, weight_scale, shape).astype(dtype)
            self.params["b" + k] = np.zeros(outputs, dtype)

    def loss(self, X, y=None):
        p, g = self.params, {}
        conv, pool = (
            dict(stride=1, pad=(p["W1"].shape[2] - 1) // 2),
            dict(stride=2, pool_height=2, pool_width=2),
        )
        x, first = conv_relu_pool_forward(X, p["W1"], p["b1"], conv, pool)
        x, second = affine_relu_forward(x, p["W2"], p["b2"])
        s, third = affine_forward(x, p["W3"], p["b3"])
        if y is None:
            return s
        value, d = softmax_loss(s, y)
        d, g["W3"], g["b3"] = affine_backward(d, third)
        d, g["W2"], g["b2"] = affine_relu_backward(d, second)
        d, g["W1"], g["b1"] = conv_relu_pool_backward(d, first)
        return add_penalty(value, g, p, self.reg)
