class TwoLayerNet:
    def __init__(
        self,
        input_dim=3 * 32 * 32,
        hidden_dim=100,
        num_classes=10,
        weight_scale=1e-3,
        reg=0.0,
        dtype=np.float64,
    ):
        self.reg = reg
        self.params = {
            "b2": np.zeros(num_classes, dtype),
            "b1": np.zeros(hidden_dim, dtype),
            "W2": np.random.normal(0, weight_scale, (num_classes, hidden_dim)).T.astype(dtype),
            "W1": np.random.normal(0, weight_scale, (hidden_dim, input_dim)).T.astype(dtype),
        }

    def loss(self, X, y=None):
        p, rows = self.params, X.reshape(len(X), -1)
        hidden = (rows @ p["W1"] + p["b1"]).clip(min=0)
        scores = hidden @ p["W2"] + p["b2"]
        if y is None:
            return scores

        loss, dscores = layers.softmax_loss(scores, y)
        dhidden = np.sign(hidden) * np.einsum("nc,hc->nh", dscores, p["W2"])
        grads = {}
        for layer, below, above in (("2", hidden, dscores), ("1", rows, dhidden)):
            loss += self.reg / 2 * np.linalg.norm(p["W" + layer]) ** 2
            grads["W" + layer] = np.einsum("ni,no->io", below, above) + self.reg * p["W" + layer]
            grads["b" + layer] = sum(above)
        return loss, grads


class FullyConnectedNet:
    def __init__(
        self,
        hidden_dims,
        input_dim=3 * 32 * 32,
        num_classes=10,
        dropout_keep_ratio=1,
        normalization=None,
        reg=0.0,
        weight_scale=1e-2,
        dtype=np.float32,
        seed=None,
    ):
        if normalization not in NORMALIZATIONS:
            raise ValueError(f"normalization must be one of {NORMALIZATIONS}, not {normalization!r}.")
        if not 0 < dropout_keep_ratio <= 1:
            raise ValueError(f"dropout_keep_ratio must be above 0 and at most 1, not {dropout_keep_ratio}.")
        self.num_layers = len(hidden_dims) + 1
        self.normalization = normalization
        self.use_dropout = dropout_keep_ratio != 1
        self.reg = reg
        self.dtype = dtype
        self.params = {}
        self.dropout_param = {"mode": "train", "p": dropout_keep_ratio}
        if seed is not None:
            self.dropout_param["seed"] = seed
        self.bn_params = [{"mode": "train"} for _ in hidden_dims if normalization]

        widths = [input_dim, *hidden_dims, num_classes]
        self.stages = []
        for i in range(self.num_layers, 0, -1):
            self.params[f"b{i}"] = np.full(widths[i], 0, dtype)
            self.params[f"W{i}"] = np.random.normal(0, weight_scale, widths[i - 1 : i + 1]).astype(dtype)
            stages = [("affine", [f"W{i}", f"b{i}"], [])]
            if i < self.num_layers:
                if normalization:
                    self.params[f"gamma{i}"] = np.full(widths[i], 1, dtype)
                    self.params[f"beta{i}"] = np.full(widths[i], 0, dtype)
                    stages += [(normalization, [f"gamma{i}", f"beta{i}"], [self.bn_params[i - 1]])]
                stages += [("relu", [], [])] + self.use_dropout * [("dropout", [], [self.dropout_param])]
            self.stages[:0] = stages

    def loss(self, X, y=None):
        X = X.astype(self.dtype, copy=False)
        mode = "test" if y is None else "train"
        for param in (self.dropout_param, *self.bn_params):
            param["mode"] = mode

        tape = []
        for kind, names, settings in self.stages:
            X, cache = getattr(layers, f"{kind}_forward")(X, *map(self.params.get, names), *settings)
            tape.append((getattr(layers, f"{kind}_backward"), names, cache))
        if y is None:
            return X

        loss, flow = layers.softmax_loss(X, y)
        grads = {}
        while tape:
            backward, names, cache = tape.pop()
            flow = backward(flow, cache)
            if names:
                flow, grads[names[0]], grads[names[1]] = flow
        for name, value in self.params.items():
            if value.ndim == 2:
                loss += self.reg / 2 * np.vdot(value, value)
                grads[name] += self.reg * value
        return loss, grads
