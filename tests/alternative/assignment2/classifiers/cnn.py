class ThreeLayerConvNet:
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
        self.reg = reg
        self.dtype = dtype
        shapes = {
            "W3": (hidden_dim, num_classes),
            "W2": (num_filters * np.prod(input_dim[1:]) // 4, hidden_dim),
            "W1": (num_filters, input_dim[0], filter_size, filter_size),
        }
        rng = np.random.default_rng(np.random.randint(2**31 - 1))
        self.params = {
            name: rng.normal(0, weight_scale, shape).astype(dtype) for name, shape in shapes.items()
        }
        for i, width in enumerate((num_filters, hidden_dim, num_classes), 1):
            self.params[f"b{i}"] = np.zeros(width, dtype)

    def loss(self, X, y=None):
        from cs231n_lib import layers

        p, grads = self.params, {}
        maps, conv = layers.conv_forward_naive(
            X, p["W1"], p["b1"], {"stride": 1, "pad": p["W1"].shape[2] // 2}
        )
        pooled, pool = layers.max_pool_forward_naive(
            maps.clip(min=0), dict.fromkeys(("pool_height", "pool_width", "stride"), 2)
        )
        hidden, middle = affine_relu_forward(pooled, p["W2"], p["b2"])
        scores = hidden @ p["W3"] + p["b3"]
        if y is None:
            return scores

        loss, dscores = softmax_loss(scores, y)
        grads["W3"], grads["b3"] = hidden.T @ dscores, sum(dscores)
        dpooled, grads["W2"], grads["b2"] = affine_relu_backward(dscores @ p["W3"].T, middle)
        dmaps = layers.max_pool_backward_naive(dpooled, pool) * (maps > 0)
        _, grads["W1"], grads["b1"] = layers.conv_backward_naive(dmaps, conv)
        weights = np.concatenate([p[name].ravel() for name in ("W1", "W2", "W3")])
        grads = {name: grad + self.reg * p[name] * (name[0] == "W") for name, grad in grads.items()}
        return loss + self.reg / 2 * (weights @ weights), grads
