"""The smallest ConvNet worth training."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cs231n_lib.layer_utils import (
    affine_relu_backward,
    affine_relu_forward,
    conv_relu_pool_backward,
    conv_relu_pool_forward,
)
from cs231n_lib.layers import affine_backward, affine_forward, softmax_loss


class ThreeLayerConvNet:
    """convolution - ReLU - 2x2 max pooling - affine - ReLU - affine, trained with the softmax loss.

    The convolution has stride 1, and just enough padding to keep the images' height and width.
    """

    def __init__(
        self,
        input_dim: tuple[int, int, int] = (3, 32, 32),
        num_filters: int = 32,
        filter_size: int = 7,
        hidden_dim: int = 100,
        num_classes: int = 10,
        weight_scale: float = 1e-3,
        reg: float = 0.0,
        dtype: DTypeLike = np.float32,
    ) -> None:
        """Fill `self.params` with arrays of type `dtype`.

        "W1" and "b1" belong to the convolution, "W2" and "b2" to the hidden affine layer, and "W3" and "b3"
        to the last. Each has the shape that its layer's forward function takes. Weights are Gaussian, with
        mean 0 and standard deviation `weight_scale`. Biases are zero.

        Args:
            input_dim: (C, H, W) of one image. H and W are even, and may differ.
            num_filters: The number of filters in the convolution.
            filter_size: Their height and width, an odd number.
            hidden_dim: The number of units in the hidden affine layer.
            num_classes: The number of scores.
            weight_scale: The standard deviation of the initial weights.
            reg: The strength of L2 regularisation.
            dtype: float32 to train quickly, float64 to check gradients.
        """
        self.params: dict[str, np.ndarray] = {}
        self.reg = reg
        self.dtype = dtype

        ### BEGIN SOLUTION
        C, H, W = input_dim
        pooled_size = num_filters * (H // 2) * (W // 2)
        self.params["W1"] = weight_scale * np.random.randn(num_filters, C, filter_size, filter_size)
        self.params["b1"] = np.zeros(num_filters)
        self.params["W2"] = weight_scale * np.random.randn(pooled_size, hidden_dim)
        self.params["b2"] = np.zeros(hidden_dim)
        self.params["W3"] = weight_scale * np.random.randn(hidden_dim, num_classes)
        self.params["b3"] = np.zeros(num_classes)
        ### END SOLUTION

        self.params = {name: value.astype(dtype) for name, value in self.params.items()}

    def loss(self, X: np.ndarray, y: np.ndarray | None = None) -> Any:
        """Return the class scores or, given labels, the loss and its gradients.

        The loss is the mean softmax loss plus 0.5 * reg * (the sum of the squares of W1, W2 and W3). Biases
        are not regularised. The functions of `layer_utils` use the fast convolution.

        Args:
            X: Images, shape (N, C, H, W).
            y: Labels, shape (N,), or None.

        Returns:
            If y is None, the scores, shape (N, num_classes). Otherwise the loss, and a dict of its gradients
            with the keys and shapes of `self.params`.
        """
        W1, W2, W3 = self.params["W1"], self.params["W2"], self.params["W3"]
        b1, b2, b3 = self.params["b1"], self.params["b2"], self.params["b3"]
        conv_param = {"stride": 1, "pad": (W1.shape[2] - 1) // 2}
        pool_param = {"pool_height": 2, "pool_width": 2, "stride": 2}

        ### BEGIN SOLUTION
        pooled, conv_cache = conv_relu_pool_forward(X, W1, b1, conv_param, pool_param)
        hidden, hidden_cache = affine_relu_forward(pooled, W2, b2)
        scores, scores_cache = affine_forward(hidden, W3, b3)
        if y is None:
            return scores

        loss, dscores = softmax_loss(scores, y)
        grads = {}
        dhidden, grads["W3"], grads["b3"] = affine_backward(dscores, scores_cache)
        dpooled, grads["W2"], grads["b2"] = affine_relu_backward(dhidden, hidden_cache)
        _, grads["W1"], grads["b1"] = conv_relu_pool_backward(dpooled, conv_cache, need_dx=False)

        for name in ("W1", "W2", "W3"):
            loss += 0.5 * self.reg * np.sum(self.params[name] ** 2)
            grads[name] += self.reg * self.params[name]
        return loss, grads
        ### END SOLUTION
