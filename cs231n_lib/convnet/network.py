"""A network that runs a list of layers forwards, and then backwards."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cs231n_lib import layers as your_layers
from cs231n_lib.convnet.design import Stage, lay_out, table, total
from cs231n_lib.convnet.specs import BatchNorm, Conv, Layer, MaxPool, Shape, Shortcut
from cs231n_lib.fast_layers import shared_cores


class ConvNet:
    """A classifier for the `Solver`, trained with the softmax loss.

    It takes images as `load_images` gives them, (N, H, W, C) from 0 to 255, and scales them itself. So the
    data stay in memory as bytes, and a saved model needs nothing but its layers and weights. To regularise
    the weights, use the Solver's `weight_decay`.

    Args:
        layers: Specifications from `cs231n_lib.convnet`. The last must give a score for each class.
        input_dim: (C, H, W) of one image.
        num_classes: The number of scores.
        dtype: float32 to train quickly, float64 to check gradients.

    Attributes:
        params: By name and layer number, as `summary` lists them: "W1", "b1", "gamma3", "beta3" and so on.
        bn_params: The dict of each BatchNorm, with its running statistics.
    """

    def __init__(
        self,
        layers: Sequence[Layer],
        input_dim: tuple[int, int, int] = (3, 32, 32),
        num_classes: int = 10,
        dtype: DTypeLike = np.float32,
    ) -> None:
        self.layers = tuple(layers)
        self.stages = lay_out(self.layers, tuple(input_dim), num_classes)
        self.dtype = np.dtype(dtype)
        self.params = {
            f"{name}{stage.number}": _initial(name, shape).astype(dtype)
            for stage in self.stages
            for name, shape in stage.param_shapes.items()
        }

        self._steps: list[tuple[Stage, dict[str, Any]]] = []
        self.bn_params: list[dict[str, Any]] = []
        for stage, previous in zip(self.stages, (None, *self.layers), strict=False):
            if isinstance(stage.layer, MaxPool) and isinstance(previous, Conv):
                self._steps[-1][1]["pool_param"] = stage.layer.pool_param
                continue
            state: dict[str, Any] = {"need_dx": stage.number > 1} if isinstance(stage.layer, Conv) else {}
            if isinstance(stage.layer, BatchNorm):
                channels = stage.input_shape[0]
                state.update(running_mean=np.zeros(channels, dtype), running_var=np.ones(channels, dtype))
                self.bn_params.append(state)
            self._steps.append((stage, state))
        # The number of each Shortcut, and of the layer whose input it adds.
        self._shortcuts = {
            s.number: s.number - s.layer.over for s in self.stages if isinstance(s.layer, Shortcut)
        }

    def summary(self) -> None:
        """Print each layer's output shape and costs."""
        print(table(self.stages))

    def loss(self, X: np.ndarray, y: np.ndarray | None = None) -> Any:
        """Return the class scores in test mode or, given labels, the loss and its gradients."""
        with shared_cores(len(X) * total(self.stages, "multiplications")):
            scores, caches = self._forward(self._scale(X), "test" if y is None else "train")
            if y is None:
                return scores
            loss, dscores = your_layers.softmax_loss(scores, y)
            return loss, self._backward(dscores, caches)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return a label for each of any number of images."""
        batch = max(1, min(128, 2**24 // total(self.stages, "activations")))
        return np.concatenate([self.loss(X[k : k + batch]).argmax(axis=1) for k in range(0, len(X), batch)])

    def _scale(self, X: np.ndarray) -> np.ndarray:
        C, H, W = self.stages[0].input_shape
        if X.shape[1:] != (H, W, C):
            raise ValueError(
                f"ConvNet takes images of shape (N, {H}, {W}, {C}), as load_images gives, not {X.shape}."
            )
        return (np.subtract(X, 120, dtype=self.dtype) / 64).transpose(0, 3, 1, 2)  # about mean 0 and spread 1

    def _forward(self, x: np.ndarray, mode: str) -> tuple[np.ndarray, list[Any]]:
        caches, inputs = [], {}
        for stage, state in self._steps:
            if stage.number in self._shortcuts.values():
                inputs[stage.number] = x
            if stage.number in self._shortcuts:
                x = x + inputs[self._shortcuts[stage.number]]
            state["mode"] = mode
            params = {name: self.params[f"{name}{stage.number}"] for name in stage.param_shapes}
            x, cache = stage.layer.forward(x, params, state)
            # One layer that returns float64 would otherwise halve the speed of all that follow it.
            x = x.astype(self.dtype, copy=False)
            if mode == "train":
                caches.append(cache)
        return x, caches

    def _backward(self, dout: np.ndarray, caches: list[Any]) -> dict[str, np.ndarray]:
        grads = {}
        arriving: dict[int, list[np.ndarray]] = {}  # by way of shortcuts, at the input of each layer
        for stage, _ in reversed(self._steps):
            dout, *dparams = stage.layer.backward(dout.astype(self.dtype, copy=False), caches.pop())
            for (name, shape), gradient in zip(stage.param_shapes.items(), dparams, strict=True):
                grads[f"{name}{stage.number}"] = gradient.reshape(shape)
            if stage.number in self._shortcuts:
                # A copy, in case a backward pass changes its argument.
                arriving.setdefault(self._shortcuts[stage.number], []).append(np.copy(dout))
            if stage.number > 1:
                dout = sum(arriving.pop(stage.number, []), dout)
        return grads


def _initial(name: str, shape: Shape) -> np.ndarray:
    """Weights start below He's scale: a norm undoes their size, and each step then turns them further."""
    if name != "W":
        return np.full(shape, 1.0 if name == "gamma" else 0.0)
    bound = math.prod(shape[1:] if len(shape) == 4 else shape[:1]) ** -0.5
    return np.random.uniform(-bound, bound, shape)
