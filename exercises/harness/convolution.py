"""Drivers and judges for convolution, pooling and the spatial norms."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.compare import compare_values
from autograder.checker.findings import Finding
from autograder.checker.library import Code

Values = dict[str, Any]


def whole_numbers(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    """Sizes go on to make arrays, and NumPy refuses a size of 32.0."""
    for name, value in outputs.items():
        if wrong := compare_values(name, value, expected[name], tolerance=0):
            yield wrong
        elif value.dtype.kind not in "iu":
            yield Finding(name, "not an integer", f"{name} has the right value, but is not an integer")


def shared_ties(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    """For windows that tile x and hold equal maxima: any division of the gradient among those is right."""
    size = inputs["pool_param"]["stride"]
    N, C, H, W = inputs["x"].shape
    x, dx = (array.reshape(N, C, H // size, size, W // size, size) for array in (inputs["x"], outputs["dx"]))
    shares = dx / inputs["dout"][:, :, :, None, :, None]
    maxima = x == x.max(axis=(3, 5), keepdims=True)
    if np.allclose(shares, maxima):
        problem = (
            "every tied maximum gets the window's whole gradient, so a window passes on more than it received"
        )
        yield Finding("dx", "ties counted twice", problem, warning=True)
    elif not np.allclose(shares[~maxima], 0, atol=1e-6):
        yield Finding("dx", "beside the maxima", "dx is not zero at some values that are no window's maximum")
    elif shares.min() < -1e-6 or not np.allclose(shares.sum(axis=(3, 5)), 1):
        yield Finding("dx", "ties", "dx does not divide each window's gradient among its tied maxima")


def batches_in_turn(
    code: Code, batches: list[np.ndarray], gamma: np.ndarray, beta: np.ndarray, bn_param: Values
) -> Values:
    """Pass the batches through the layer with one dict. Report the last output and the running statistics."""
    for x in batches:
        out = code.unpack(code.target(x, gamma, beta, bn_param), "out", "cache")["out"]
    return {"out": out} | {key: bn_param[key] for key in ("running_mean", "running_var") if key in bn_param}
