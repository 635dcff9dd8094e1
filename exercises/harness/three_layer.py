"""Drivers and a judge for ThreeLayerConvNet."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.findings import Finding
from autograder.checker.library import Code

Values = dict[str, Any]
NAMES = ("W1", "b1", "W2", "b2", "W3", "b3")
SIGMAS = 7  # a right answer strays this many standard errors less than once in a billion tries


def initial_params(code: Code, **settings: Any) -> Values:
    params = code.owner(**settings).params
    return {f"params['{name}']": params[name] for name in NAMES if name in params} | {
        "len(params)": len(params)
    }


def drawn_as_promised(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    if outputs["len(params)"] != len(NAMES):
        yield Finding("len(params)", "extra", f"params should hold {', '.join(NAMES)} and nothing else")
    for name in (f"params['{name}']" for name in NAMES):
        values = outputs[name].astype(np.float64) / inputs["weight_scale"]
        error = SIGMAS / np.sqrt(values.size)
        if "b" in name:
            if values.any():
                yield Finding(name, "bias", f"{name} is not all zeros")
        elif abs(values.mean()) >= error * values.std():
            yield Finding(name, "mean", f"{name} is not spread evenly around zero")
        elif abs(values.std() - 1) > error / np.sqrt(2):
            detail = f"it is {values.std():.3g} times that"
            kind = "too wide" if values.std() > 1 else "too narrow"
            yield Finding(name, kind, f"the standard deviation of {name} is not weight_scale", detail)
        elif (
            values.size > 4000 and np.mean(values**4) < 2.3 * values.var() ** 2
        ):  # 3 if Gaussian, 1.8 if uniform
            yield Finding(name, "tails", f"{name} has the right spread, but is not Gaussian")


def scores_or_loss(code: Code, X: np.ndarray, y: np.ndarray | None, params: Values, reg: float) -> Values:
    """Call `loss` on a network that holds the given parameters."""
    net = code.owner(
        input_dim=X.shape[1:],
        num_filters=len(params["W1"]),
        filter_size=params["W1"].shape[2],
        hidden_dim=len(params["W3"]),
        num_classes=len(params["b3"]),
        reg=reg,
        dtype=np.float64,
    )
    net.params.update(params)
    if y is None:
        return {"scores": net.loss(X)}
    outputs = code.unpack(net.loss(X, y), "loss", "grads")
    grads = outputs.pop("grads")
    return outputs | {
        f"grads['{name}']": grads[name] for name in NAMES if isinstance(grads, dict) and name in grads
    }
