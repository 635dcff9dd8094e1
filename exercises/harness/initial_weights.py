"""Drivers and judges for initial parameters. Weights are random, so their statistics are judged."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.findings import Finding
from autograder.checker.library import Code

Values = dict[str, Any]
KEYS = "the keys of params"
# Over a thousand normal draws or more, the mean and the standard deviation each stray this many standard
# errors less than once in 10^9 runs.
STANDARD_ERRORS = 6.5


def judge_weights(name: str, weights: np.ndarray, std: float, slips: dict[str, float]) -> Iterator[Finding]:
    """`slips` names wrong standard deviations that tell which mistake was made."""
    actual, margin = weights.std(), STANDARD_ERRORS / np.sqrt(2 * weights.size)
    if np.unique(weights).size < weights.size / 4:
        kind = "repeats" if weights.any() else "zeros"
        yield Finding(name, kind, f"{name} repeats its values, which should be drawn independently")
    elif abs(weights.mean()) > STANDARD_ERRORS * max(std, actual) / np.sqrt(weights.size):
        kind = "positive" if weights.min() >= 0 else "mean"
        yield Finding(name, kind, f"{name} is not centred on zero", f"its mean is {weights.mean():.3g}")
    elif abs(actual / std - 1) > margin:
        kind = next((slip for slip, value in slips.items() if abs(actual / value - 1) <= margin), "spread")
        problem = f"the values of {name} are too {'large' if actual > std else 'small'}"
        yield Finding(name, kind, problem, f"their standard deviation is {actual:.3g}, expected {std:.3g}")


def construct(code: Code, **arguments: Any) -> Values:
    params = code.owner(**arguments).params
    return {f"params[{name!r}]": value for name, value in params.items()} | {KEYS: " ".join(sorted(params))}


def judge_params(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    scale = inputs["weight_scale"]
    for name, value in outputs.items():
        if name.startswith("params['W"):
            yield from judge_weights(name, value, scale, {"unscaled": 1, "as variance": scale**0.5})
        elif name.startswith("params['gamma") and np.any(value != 1):
            yield Finding(name, "not ones" if value.any() else "zeros", f"{name} is not all ones")
        elif name.startswith("params['b") and value.any():
            yield Finding(name, "ones" if np.all(value == 1) else "not zeros", f"{name} is not all zeros")
    if extra := [key for key in str(outputs[KEYS]).split() if f"params[{key!r}]" not in expected]:
        kind = "extra scales" if all(key.startswith(("gamma", "beta")) for key in extra) else "extra"
        yield Finding(KEYS, kind, "params has keys that this network has no use for", ", ".join(extra))


def judge_rule(rule: str, inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    fan_in, fan_out = inputs["fan_in"], inputs["fan_out"]
    variances = {"xavier": 2 / (fan_in + fan_out), "he": 2 / fan_in}
    variance = variances.pop(rule)
    variances |= {"no root": variance**2, "half": variance / 2, "fan_out": 2 / fan_out, "fan_in": 1 / fan_in}
    slips = {name: value**0.5 for name, value in variances.items()}
    yield from judge_weights("weights", outputs["weights"], variance**0.5, slips)
