"""Compares a wrong gradient with the slope of the student's own forward pass, to tell which to mend."""

import copy
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .job import Run, Task
from .replies import Reply, read_replies
from .suite import Spec, StoredCase, Suite, task_for
from .verdicts import Verdict

STEP = 1e-6


def variable(inputs: dict[str, Any], gradient: str) -> np.ndarray | None:
    """The input that an output such as "dx" or "grads['W1']" is the gradient of."""
    if key := re.fullmatch(r"grads\['(\w+)'\]", gradient):
        holders = [inputs, *(value for value in inputs.values() if isinstance(value, dict))]
        found = next((holder[key[1]] for holder in holders if key[1] in holder), None)
    else:
        found = inputs.get(gradient[1:]) if gradient.startswith("d") else None
    return found if isinstance(found, np.ndarray) and found.dtype == np.float64 else None


def remark(suite: Suite, spec: Spec, verdict: Verdict, run: Callable[[list[Task]], list[Run]]) -> str | None:
    case = verdict.case
    wrong = [fault.output for fault in verdict.faults if fault.kind == "values"]
    name = next((name for name in wrong if variable(case.inputs, name) is not None), None)
    if name is None or case.random or case.judge:
        return None
    if "loss" in case.expected:
        forward, what, base, weights = spec, "loss", case, {"loss": np.array(1.0)}
    elif spec.cache_from in suite.targets:
        forward, what = suite.specs[spec.cache_from], spec.cache_from
        model = suite.reference(forward.id).cases[0]
        weights = {out: case.inputs[f"d{out}"] for out in model.expected if f"d{out}" in case.inputs}
        if not weights or set(case.inputs) != set(model.inputs) | {f"d{out}" for out in weights}:
            return None
        base = replace(model, inputs={key: case.inputs[key] for key in model.inputs}, seed=case.seed)
    else:
        return None

    gradient = verdict.outputs[name]
    direction = np.sin(np.arange(1.0, gradient.size + 1) ** 2).reshape(gradient.shape)
    try:
        (outcome,) = run(
            [task_for(forward, [nudged(base, name, step * direction) for step in (STEP, -STEP)])]
        )
        above, below = (objective(reply, weights) for reply in read_replies(outcome, 2))
    except (
        KeyError,
        ValueError,
        TypeError,
    ):  # the forward pass gave no usable output, which has its own message
        return None
    slope, claimed = (above - below) / (2 * STEP), float(np.vdot(gradient, direction))
    gap = abs(slope - claimed) / (float(np.linalg.norm(gradient)) + abs(slope) + 1e-12)
    if gap > 1e-3:
        return f"{name} also disagrees with the numerical gradient of your own {what}."
    if gap < 1e-7 and ("loss" in wrong or forward is not spec):
        return f"{name} does agree with the numerical gradient of your own {what}, so look there first."
    return None


def nudged(case: StoredCase, gradient: str, change: np.ndarray) -> StoredCase:
    inputs = copy.deepcopy(case.inputs)
    np.add(target := variable(inputs, gradient), change, out=target)  # type: ignore[arg-type]
    return replace(case, inputs=inputs, max_bytes=None, large=None)


def objective(reply: Reply, weights: dict[str, np.ndarray]) -> float:
    return sum(float(np.vdot(reply.outputs[name], weight)) for name, weight in weights.items())
