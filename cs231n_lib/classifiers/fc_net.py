"""Fully connected networks, assembled from the layers in `cs231n_lib.layers`.

Call a layer as `layers.affine_forward(...)`. You may also import `layer_utils`, and use its pairs of layers
or any that you add there.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cs231n_lib import layers

NORMALIZATIONS = (None, "batchnorm", "layernorm")


class TwoLayerNet:
    """affine - ReLU - affine, with a softmax loss. It only computes: a Solver does the training."""

    def __init__(
        self,
        input_dim: int = 3 * 32 * 32,
        hidden_dim: int = 100,
        num_classes: int = 10,
        weight_scale: float = 1e-3,
        reg: float = 0.0,
        dtype: Any = np.float64,
    ) -> None:
        """Fill `self.params` with the first layer's "W1" and "b1" and the second layer's "W2" and "b2".

        Weights are drawn from a normal distribution with mean 0 and standard deviation `weight_scale`, using
        `np.random`. Biases are zero. All have the shapes that `affine_forward` takes.
        """
        self.params: dict[str, np.ndarray] = {}
        self.reg = reg

        ### BEGIN SOLUTION
        self.params["W1"] = weight_scale * np.random.randn(input_dim, hidden_dim)
        self.params["b1"] = np.zeros(hidden_dim)
        self.params["W2"] = weight_scale * np.random.randn(hidden_dim, num_classes)
        self.params["b2"] = np.zeros(num_classes)
        ### END SOLUTION

        self.params = {name: value.astype(dtype) for name, value in self.params.items()}

    def loss(self, X: np.ndarray, y: np.ndarray | None = None) -> Any:
        """Compute the class scores or, given labels, the loss and its gradients.

        The loss is `softmax_loss` plus 0.5 * self.reg * (the sum of the squares of all the weights). Note the
        0.5. Biases are not regularised.

        Args:
            X: Shape (N, d_1, ..., d_k).
            y: True classes, shape (N,), or None.

        Returns:
            Without y, the scores, shape (N, C).
            With y, the loss and a dict of its gradients, with the keys and shapes of `self.params`.
        """
        ### BEGIN SOLUTION
        W1, b1, W2, b2 = (self.params[name] for name in ("W1", "b1", "W2", "b2"))
        z, first_cache = layers.affine_forward(X, W1, b1)
        hidden, relu_cache = layers.relu_forward(z)
        scores, second_cache = layers.affine_forward(hidden, W2, b2)
        if y is None:
            return scores

        loss, dscores = layers.softmax_loss(scores, y)
        dhidden, dW2, db2 = layers.affine_backward(dscores, second_cache)
        dz = layers.relu_backward(dhidden, relu_cache)
        _, dW1, db1 = layers.affine_backward(dz, first_cache)

        loss += 0.5 * self.reg * (np.sum(W1**2) + np.sum(W2**2))
        return loss, {"W1": dW1 + self.reg * W1, "b1": db1, "W2": dW2 + self.reg * W2, "b2": db2}
        ### END SOLUTION


class FullyConnectedNet:
    """Any number of hidden layers, then an affine layer that gives the scores, with a softmax loss.

    Each hidden layer is affine - [normalisation] - ReLU - [dropout], with the parts in brackets optional.

    Args:
        hidden_dims: The width of each hidden layer.
        input_dim: The number of values in one example.
        num_classes: The number of scores.
        dropout_keep_ratio: The share of hidden units that dropout keeps. 1 means no dropout.
        normalization: None, "batchnorm" or "layernorm".
        reg: The strength of L2 regularisation.
        weight_scale: The standard deviation of the initial weights.
        dtype: float32 trains faster; float64 is precise enough for gradient checks.
        seed: Makes dropout draw the same masks on every call, for gradient checks. Never train with it.
    """

    def __init__(
        self,
        hidden_dims: Sequence[int],
        input_dim: int = 3 * 32 * 32,
        num_classes: int = 10,
        dropout_keep_ratio: float = 1,
        normalization: str | None = None,
        reg: float = 0.0,
        weight_scale: float = 1e-2,
        dtype: Any = np.float32,
        seed: int | None = None,
    ) -> None:
        """Fill `self.params`. Layers are numbered from 1, and the last one is `self.num_layers`.

        Layer 1 has "W1" and "b1", and so on, drawn as in `TwoLayerNet`. With either normalisation, each
        HIDDEN layer also has a scale "gamma1", ... of ones and a shift "beta1", ... of zeros, one for each of
        its units. There are no other keys.
        """
        if normalization not in NORMALIZATIONS:
            raise ValueError(f"normalization must be one of {NORMALIZATIONS}, not {normalization!r}.")
        if not 0 < dropout_keep_ratio <= 1:
            raise ValueError(f"dropout_keep_ratio must be above 0 and at most 1, not {dropout_keep_ratio}.")
        self.num_layers = len(hidden_dims) + 1
        self.normalization = normalization
        self.use_dropout = dropout_keep_ratio != 1
        self.reg = reg
        self.dtype = dtype
        self.params: dict[str, np.ndarray] = {}

        # All the dropout layers share one dict. Each normalisation has its own, for its running statistics.
        self.dropout_param: dict[str, Any] = {"mode": "train", "p": dropout_keep_ratio}
        if seed is not None:
            self.dropout_param["seed"] = seed
        self.bn_params: list[dict[str, Any]] = [{"mode": "train"} for _ in hidden_dims if normalization]

        ### BEGIN SOLUTION
        sizes = [input_dim, *hidden_dims, num_classes]
        for i in range(1, self.num_layers + 1):
            self.params[f"W{i}"] = weight_scale * np.random.randn(sizes[i - 1], sizes[i])
            self.params[f"b{i}"] = np.zeros(sizes[i])
            if normalization and i < self.num_layers:
                self.params[f"gamma{i}"] = np.ones(sizes[i])
                self.params[f"beta{i}"] = np.zeros(sizes[i])
        ### END SOLUTION

        self.params = {name: value.astype(dtype) for name, value in self.params.items()}

    def loss(self, X: np.ndarray, y: np.ndarray | None = None) -> Any:
        """Compute the class scores or, given labels, the loss and its gradients.

        The arguments, the results and the loss are those of `TwoLayerNet.loss`. Every W is regularised, and
        no b, gamma or beta is.

        If `self.normalization` is set, pass `self.bn_params[0]` to the first hidden layer's normalisation, of
        either kind, and so on. If `self.use_dropout` is true, pass `self.dropout_param` to each dropout.
        """
        X = X.astype(self.dtype, copy=False)
        mode = "test" if y is None else "train"
        for param in (self.dropout_param, *self.bn_params):
            param["mode"] = mode

        ### BEGIN SOLUTION
        params, last = self.params, self.num_layers
        caches = {}
        h = X
        for i in range(1, last):
            h, caches["affine", i] = layers.affine_forward(h, params[f"W{i}"], params[f"b{i}"])
            if self.normalization:
                norm_args = params[f"gamma{i}"], params[f"beta{i}"], self.bn_params[i - 1]
                if self.normalization == "batchnorm":
                    h, caches["norm", i] = layers.batchnorm_forward(h, *norm_args)
                else:
                    h, caches["norm", i] = layers.layernorm_forward(h, *norm_args)
            h, caches["relu", i] = layers.relu_forward(h)
            if self.use_dropout:
                h, caches["dropout", i] = layers.dropout_forward(h, self.dropout_param)
        scores, last_cache = layers.affine_forward(h, params[f"W{last}"], params[f"b{last}"])
        if y is None:
            return scores

        grads = {}
        loss, dscores = layers.softmax_loss(scores, y)
        dh, grads[f"W{last}"], grads[f"b{last}"] = layers.affine_backward(dscores, last_cache)
        for i in reversed(range(1, last)):
            if self.use_dropout:
                dh = layers.dropout_backward(dh, caches["dropout", i])
            dh = layers.relu_backward(dh, caches["relu", i])
            if self.normalization:
                if self.normalization == "batchnorm":
                    dh, dgamma, dbeta = layers.batchnorm_backward_alt(dh, caches["norm", i])
                else:
                    dh, dgamma, dbeta = layers.layernorm_backward(dh, caches["norm", i])
                grads[f"gamma{i}"], grads[f"beta{i}"] = dgamma, dbeta
            dh, grads[f"W{i}"], grads[f"b{i}"] = layers.affine_backward(dh, caches["affine", i])

        if self.reg:
            for i in range(1, last + 1):
                W = params[f"W{i}"]
                loss += 0.5 * self.reg * np.sum(W**2)
                grads[f"W{i}"] += self.reg * W
        return loss, grads
        ### END SOLUTION
