"""Drivers that hand the code a tiny network, built from the case's weights, in place of a pretrained one."""

from typing import Any

import numpy as np


class TinyNetwork:
    """Has the `forward` and `backward` of a pretrained network. It is smooth, so no case lies near a kink.

    A hidden layer mixes the channels of each pixel and takes the sine. The scores weigh every last value.
    """

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.layers = weights
        self.class_names = tuple(f"class {k}" for k in range(len(weights["scores"])))

    def forward(
        self, X: np.ndarray, start: str | None = None, end: str | None = None
    ) -> tuple[np.ndarray, Any]:
        names = list(self.layers)
        for name in (start, end):
            if name is not None and name not in names:
                raise ValueError(f"The network in this check has no layer {name!r}.")
        if np.ndim(X) != 4:
            raise ValueError(f"Images must have shape (N, 3, H, W), not {np.shape(X)}.")
        slopes: dict[str, np.ndarray | None] = {}
        for name in names[names.index(start or names[0]) : names.index(end or names[-1]) + 1]:
            if name == "scores":
                X, slopes[name] = np.einsum("nchw,kchw->nk", X, self.layers[name]), None
            else:
                angles = np.einsum("nchw,dc->ndhw", X, self.layers[name])
                X, slopes[name] = np.sin(angles), np.cos(angles)
        return X, (X.shape, slopes)

    def backward(self, dout: np.ndarray, cache: Any) -> np.ndarray:
        shape, slopes = cache
        if np.shape(dout) != shape:
            raise ValueError(f"dout must have the shape of the output, {shape}, not {np.shape(dout)}.")
        for name, slope in reversed(slopes.items()):
            if slope is None:
                dout = np.einsum("nk,kchw->nchw", dout, self.layers[name])
            else:
                dout = np.einsum("ndhw,dc->nchw", dout * slope, self.layers[name])
        return dout


def saliency(code: Any, weights: dict[str, np.ndarray], X: np.ndarray, y: np.ndarray) -> dict[str, Any]:
    return {"saliency": code.target(X, y, TinyNetwork(weights))}


def fooling(
    code: Any, weights: dict[str, np.ndarray], X: np.ndarray, target_y: int, step_size: float, max_steps: int
) -> dict[str, Any]:
    original = X.copy()
    fooled = code.target(X, target_y, TinyNetwork(weights), step_size, max_steps)
    return _change("X_fooling", fooled, "X", original)


def fooling_twice(
    code: Any, weights: dict[str, np.ndarray], X: np.ndarray, target_y: int, step_size: float, max_steps: int
) -> dict[str, Any]:
    """Also asks for the class that the network already sees."""
    model = TinyNetwork(weights)
    seen = int(model.forward(X)[0].argmax())
    unchanged = code.target(X.copy(), seen, model, step_size, max_steps)
    return fooling(code, weights, X, target_y, step_size, max_steps) | {
        "result with nothing to do": unchanged
    }


def class_step(
    code: Any,
    weights: dict[str, np.ndarray],
    img: np.ndarray,
    target_y: int,
    l2_reg: float,
    learning_rate: float,
) -> dict[str, Any]:
    after = code.target(img.copy(), TinyNetwork(weights), target_y, l2_reg, learning_rate)
    return _change("result", after, "img", img)


def dream_step(
    code: Any, weights: dict[str, np.ndarray], img: np.ndarray, layer: str, learning_rate: float
) -> dict[str, Any]:
    return _change("result", code.target(img.copy(), layer, TinyNetwork(weights), learning_rate), "img", img)


def _change(name: str, after: Any, old_name: str, before: np.ndarray) -> dict[str, Any]:
    """A step of the wrong sign or size shows as a constant factor in the change, but not in the image."""
    comparable = isinstance(after, np.ndarray) and after.shape == before.shape and after.dtype.kind == "f"
    return {f"{name} - {old_name}": after - before if comparable else after}
