"""Drivers and judges for dropout. Any way of drawing the mask is right, so it is judged by its properties."""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np

from autograder.checker.compare import compare_values
from autograder.checker.findings import Finding
from autograder.checker.library import Code

Values = dict[str, Any]
AGAIN = "out of a second call"


def chance_margin(draws: int) -> float:
    """A share of this many coin flips strays further less than once in 10^9 runs, by Hoeffding's bound."""
    return math.sqrt(math.log(2e9) / (2 * draws))


def forward_twice(code: Code, x: np.ndarray, dropout_param: Values) -> Values:
    # Copies, so that a solution that works in place is still compared with the x that it was given.
    outs = [code.unpack(code.target(x.copy(), dropout_param), "out", "cache")["out"] for _ in range(2)]
    code.target(x, dropout_param)
    return {"out": outs[0], AGAIN: outs[1]}


def judge_forward(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    x, p, out = inputs["x"], inputs["dropout_param"]["p"], outputs["out"]
    kept = out != 0
    if kept.all() or not kept.any():
        what = "nothing" if kept.all() else "everything"
        yield Finding("out", f"drops {what}", f"it drops {what} in train mode")
        return
    if shared := [axis for axis in range(x.ndim) if x.shape[axis] > 1 and not np.diff(kept, axis=axis).any()]:
        yield Finding("out", f"shared {shared[0]}", f"the mask repeats along axis {shared[0]}")
        return

    share, margin = kept.mean(), chance_margin(x.size)
    if abs(share - p) > margin:
        kind = "flipped" if abs(share - (1 - p)) <= margin else "half" if 0.5 < share < 0.65 else "share"
        problem = f"it keeps too {'many' if share > p else 'few'} values"
        yield Finding("out", kind, problem, f"it kept {share:.0%}, expected {p:.0%}")
    factors = out[kept] / x[kept]
    if not np.allclose(factors, 1 / p):
        known = {"unscaled": 1, "times p": p, "scaled for dropping": 1 / (1 - p)}
        kind = next((name for name, factor in known.items() if np.allclose(factors, factor)), "scale")
        detail = f"they are multiplied by {np.median(factors):.3g}, with p = {p}"
        yield Finding("out", kind, "the kept values are not scaled to make the expected output x", detail)

    repeats = np.array_equal(kept, outputs[AGAIN] != 0)
    if "seed" not in inputs["dropout_param"]:
        if repeats:
            yield Finding(AGAIN, "same mask", "it draws the same mask on every call")
    elif not repeats:
        problem = "it ignores the seed, which gradient checks need: draw from NumPy's global generator"
        yield Finding(AGAIN, "unseeded", problem, warning=True)


def forward_and_back(code: Code, x: np.ndarray, dropout_param: Values, dout: np.ndarray) -> Values:
    out, cache = code.unpack(code.forward(x.copy(), dropout_param), "out", "cache").values()
    out = np.copy(out)
    code.forward(x.copy(), dropout_param)  # as a network's next layer does, with the same dict
    return {"out": out, "dx": code.target(dout, cache)}


def judge_backward(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    dout, dx, p = inputs["dout"], outputs["dx"], inputs["dropout_param"]["p"]
    # Where x is zero, out does not show whether it was kept, so dx is taken at its word.
    shown = inputs["x"] != 0
    factors = np.where(shown, outputs["out"] / inputs["x"], (dx != 0) / p)
    kept = factors != 0
    if kept[shown].all() or not kept[shown].any():
        yield Finding("out", "forward", "dropout_forward drops nothing or everything, so mend that first")
    elif wrong := compare_values("dx", dx, dout * factors):
        if np.allclose(dx, dout * kept):
            kind = "unscaled"
        elif np.allclose(dx, dout * factors / p):
            kind = "scaled twice"
        elif np.all(dx != 0):
            kind = "unmasked"
        else:
            is_a_mask = np.allclose(dx, dout * (dx != 0) / p) and dx.any()
            kind = "other mask" if is_a_mask and np.any(dx[kept]) else "values"
        yield Finding("dx", kind, "dx is not the gradient of what this forward call computed", wrong.detail)
    elif not shown.all() and np.ptp(factors[~shown]) == 0:
        problem = "dx ignores the mask wherever x is zero: out cannot tell a kept zero from a dropped one"
        yield Finding("dx", "zeros", problem)


def average_samples(code: Code, scores: np.ndarray, num_samples: int) -> Values:
    """`scores` holds what the random classifier answers, call after call."""
    answers = cycle(scores)
    return code.unpack(code.target(lambda: next(answers).copy(), num_samples), "probs", "spread")
