"""The layers that a ConvNet can be made of. A specification holds a layer's settings, and no weights."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from cs231n_lib import fast_layers, layers

Shape = tuple[int, ...]  # of one example: (C, H, W) for feature maps, (D,) for a vector
Params = dict[str, np.ndarray]


class DesignError(ValueError):
    """The layers do not fit together, or the network is past a limit."""


@dataclass(frozen=True)
class Layer:
    """By default a layer keeps its input's shape, learns nothing and costs next to nothing."""

    def output_shape(self, shape: Shape) -> Shape:
        return shape

    def param_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {}

    def multiplications(self, shape: Shape) -> int:
        return 0

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        """Return the output and a cache. `state` holds the "mode", and whatever the layer keeps there."""
        return x, None

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        """Return dx, then the gradient of each parameter."""
        return (dout,)

    def _require_whole(self, name: str, low: int, high: int) -> None:
        value = getattr(self, name)
        if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
            raise DesignError(
                f"{type(self).__name__}'s {name} must be a whole number from {low} to {high:,}."
            )
        object.__setattr__(
            self, name, int(value)
        )  # a small NumPy integer would overflow in the sums of sizes


def _require_maps(shape: Shape) -> tuple[int, int, int]:
    if len(shape) != 3:
        raise DesignError("it needs feature maps, so it must come before any Affine or GlobalAvgPool.")
    return shape[0], shape[1], shape[2]


@dataclass(frozen=True)
class Conv(Layer):
    """A convolution with square filters of odd `size`, padded so that only the stride shrinks the maps."""

    filters: int
    size: int = 3
    stride: int = 1

    def __post_init__(self) -> None:
        self._require_whole("filters", 1, 4096)
        self._require_whole("size", 1, 11)
        self._require_whole("stride", 1, 8)
        if self.size % 2 == 0:
            raise DesignError("Conv's size must be odd, so that the padding is the same on both sides.")

    @property
    def conv_param(self) -> dict[str, int]:
        return {"stride": self.stride, "pad": self.size // 2}

    def output_shape(self, shape: Shape) -> Shape:
        window = (self.size, self.size)
        return tuple(layers.conv_output_shape(_require_maps(shape), self.filters, window, **self.conv_param))

    def param_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"W": (self.filters, shape[0], self.size, self.size), "b": (self.filters,)}

    def multiplications(self, shape: Shape) -> int:
        # Gathering the windows takes as long as 16 filters do, however few there are.
        return max(self.filters, 16) * shape[0] * self.size**2 * math.prod(self.output_shape(shape)[1:])

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        """The network puts a MaxPool that follows in `state`, because the two are faster together."""
        arguments = (x, params["W"], params["b"], self.conv_param)
        training = state["mode"] == "train"
        if "pool_param" in state:
            out, cache = fast_layers.conv_pool_forward_fast(
                *arguments, state["pool_param"], need_cache=training
            )
            return out, (fast_layers.conv_pool_backward_fast, cache, state["need_dx"])
        out, cache = fast_layers.conv_forward_fast(*arguments, need_cache=training)
        return out, (fast_layers.conv_backward_fast, cache, state["need_dx"])

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        backward, conv_cache, need_dx = cache
        return backward(dout, conv_cache, need_dx=need_dx)


@dataclass(frozen=True)
class MaxPool(Layer):
    """Max pooling over square windows that do not overlap."""

    size: int = 2

    def __post_init__(self) -> None:
        self._require_whole("size", 2, 32)

    @property
    def pool_param(self) -> dict[str, int]:
        return {"pool_height": self.size, "pool_width": self.size, "stride": self.size}

    def output_shape(self, shape: Shape) -> Shape:
        C, H, W = _require_maps(shape)
        if min(H, W) < self.size:
            raise DesignError(f"its window is larger than the {H}x{W} maps that reach it. Pool less often.")
        return C, H // self.size, W // self.size

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        return fast_layers.max_pool_forward_fast(x, self.pool_param)

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        return (fast_layers.max_pool_backward_fast(dout, cache),)


@dataclass(frozen=True)
class GlobalAvgPool(Layer):
    """Average each feature map over all positions, which leaves a vector."""

    def output_shape(self, shape: Shape) -> Shape:
        return _require_maps(shape)[:1]

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        whole_map = {"pool_height": x.shape[2], "pool_width": x.shape[3], "stride": max(x.shape[2:])}
        out, cache = fast_layers.avg_pool_forward_fast(x, whole_map)
        return out[:, :, 0, 0], cache

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        return (fast_layers.avg_pool_backward_fast(dout[:, :, None, None], cache),)


@dataclass(frozen=True)
class Affine(Layer):
    """A fully connected layer. It flattens feature maps."""

    units: int

    def __post_init__(self) -> None:
        self._require_whole("units", 1, 16_384)

    def output_shape(self, shape: Shape) -> Shape:
        return (self.units,)

    def param_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"W": (math.prod(shape), self.units), "b": (self.units,)}

    def multiplications(self, shape: Shape) -> int:
        return math.prod(shape) * self.units

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        return layers.affine_forward(x, params["W"], params["b"])

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        return layers.affine_backward(dout, cache)


@dataclass(frozen=True)
class ReLU(Layer):
    """The rectifier."""

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        return layers.relu_forward(x)

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        return (layers.relu_backward(dout, cache),)


@dataclass(frozen=True)
class BatchNorm(Layer):
    """Batch normalisation, of each channel of feature maps or each feature of a vector."""

    def param_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"gamma": shape[:1], "beta": shape[:1]}

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        forward = layers.spatial_batchnorm_forward if x.ndim == 4 else layers.batchnorm_forward
        return forward(x, params["gamma"], params["beta"], state)

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        backward = layers.spatial_batchnorm_backward if dout.ndim == 4 else layers.batchnorm_backward_alt
        return backward(dout, cache)


@dataclass(frozen=True)
class GroupNorm(Layer):
    """Group normalisation of feature maps."""

    groups: int

    def __post_init__(self) -> None:
        self._require_whole("groups", 1, 4096)

    def output_shape(self, shape: Shape) -> Shape:
        if _require_maps(shape)[0] % self.groups:
            raise DesignError(
                f"the {shape[0]} channels that reach it do not divide into {self.groups} groups."
            )
        return shape

    def param_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"gamma": (1, shape[0], 1, 1), "beta": (1, shape[0], 1, 1)}

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        return layers.spatial_groupnorm_forward(x, params["gamma"], params["beta"], self.groups, {})

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        return layers.spatial_groupnorm_backward(dout, cache)


@dataclass(frozen=True)
class Dropout(Layer):
    """Dropout that keeps the share `keep` of its inputs while training."""

    keep: float

    def __post_init__(self) -> None:
        if not isinstance(self.keep, Real) or not 0 < self.keep <= 1:
            raise DesignError("Dropout's keep must be a number above 0 and at most 1.")

    def forward(self, x: np.ndarray, params: Params, state: dict[str, Any]) -> tuple[np.ndarray, Any]:
        return layers.dropout_forward(x, {"mode": state["mode"], "p": float(self.keep)})

    def backward(self, dout: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
        return (layers.dropout_backward(dout, cache),)


@dataclass(frozen=True)
class Shortcut(Layer):
    """A residual connection around the last `over` layers: it adds their input to their output."""

    over: int

    def __post_init__(self) -> None:
        self._require_whole("over", 1, 100)


KINDS = {
    kind.__name__: kind
    for kind in (Conv, MaxPool, GlobalAvgPool, Affine, ReLU, BatchNorm, GroupNorm, Dropout, Shortcut)
}
