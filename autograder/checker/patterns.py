"""Says what the numbers show when no known mistake fits. These are observations, never guesses."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .compare import wrong_entries
from .findings import Finding
from .verdicts import Verdict

ACCIDENTS = {
    "overflow": "A value overflowed on the way.",
    "divide by zero": "It divided by zero, or took the logarithm of zero.",
    "invalid value": "It computed something undefined, such as 0/0 or the root of a negative number.",
}


def flatten(inputs: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Inputs by name, with the entries of dicts such as `conv_param` among them."""
    for name, value in inputs.items():
        if isinstance(value, dict) and len(value) <= 12:
            yield from flatten(value)
        else:
            yield str(name), value


def describe_inputs(inputs: dict[str, Any], hidden: bool) -> str:
    shapes, settings = [], []
    for name, value in flatten(inputs):
        if isinstance(value, np.ndarray):
            shapes.append(f"{name} {value.shape}")
        elif isinstance(value, float):
            if not hidden or float(f"{value:.4g}") == value:  # a drawn number is part of the secret
                settings.append(f"{name}={value:.6g}")
        elif len(repr(value)) <= 24 and not (hidden and isinstance(value, list)):
            settings.append(f"{name}={value!r}")
    return ", ".join(shapes[:7] + ["..."] * (len(shapes) > 7) + settings)


def array_pattern(verdict: Verdict, fault: Finding, hidden: bool) -> str | None:
    if fault.kind == "finite":
        return next((text for kind, text in ACCIDENTS.items() if kind in verdict.reply.accidents), None)
    name = fault.output
    got, expected = verdict.outputs.get(name), verdict.case.expected.get(name)
    if got is None or expected is None or verdict.case.judge or "U" in (got.dtype.kind, expected.dtype.kind):
        return None

    def equal(a: np.ndarray, b: np.ndarray) -> bool:
        return a.shape == b.shape and not wrong_entries(a, b, verdict.case.tolerance).any()

    with np.errstate(all="ignore"):
        got, expected = got.astype(np.float64), expected.astype(np.float64)
        if (
            got.ndim >= 2
            and got.size > 1
            and (equal(got.T, expected) or equal(got.swapaxes(-1, -2), expected))
        ):
            return f"{name} is the transpose of the answer."
        if got.shape != expected.shape:
            return "Its values are right, once reshaped." if equal(got.ravel(), expected.ravel()) else None
        if not got.any():
            return f"{name} is zero" + " everywhere" * (got.size > 1) + "."
        factor = float(np.vdot(got, expected) / np.vdot(expected, expected))
        if np.isfinite(factor) and factor and equal(got / factor, expected):
            if named := name_factor(factor, verdict.case.inputs):
                return f"{name} {named}."
            if np.count_nonzero(expected) > 2:
                return f"{name} is off by a constant factor" + f", {factor:.4g}" * (not hidden) + "."
        if got.size > 2 and np.ptp(expected) and equal(got - (got - expected).mean(), expected):
            return f"Every entry of {name} is off by the same amount."
        if got.size > 3 and equal(np.sort(got, axis=None), np.sort(expected, axis=None)):
            return f"{name} has the right values in the wrong places."
    return where_wrong(name, wrong_entries(got, expected, verdict.case.tolerance))


def name_factor(factor: float, inputs: dict[str, Any]) -> str | None:
    if abs(factor + 1) < 1e-5:
        return "has the wrong sign"
    reasons: dict[float, str] = {}
    for name, value in flatten(inputs):
        if isinstance(value, np.ndarray):
            for axis, size in enumerate(value.shape):
                reasons.setdefault(size, f", the length of axis {axis} of {name}")
        elif isinstance(value, float) and float(f"{value:.4g}") == value:
            reasons.setdefault(value, f", the value of {name}")
    for amount, reason in (reasons | {2: ""}).items():
        if amount > 0 and amount != 1 and abs(factor / amount - 1) < 1e-5:
            return f"is the answer times {amount:g}{reason}"
        if amount > 0 and amount != 1 and abs(factor * amount - 1) < 1e-5:
            return f"is the answer divided by {amount:g}{reason}"
    return None


def where_wrong(name: str, wrong: np.ndarray) -> str | None:
    if wrong.ndim == 4 and min(wrong.shape[2:]) > 2 and not wrong[:, :, 1:-1, 1:-1].any():
        return f"{name} is wrong only at the border of the image."
    for axis in range(wrong.ndim if wrong.ndim > 1 else 0):
        slices = wrong.any(axis=tuple(other for other in range(wrong.ndim) if other != axis))
        for verb, odd in (("wrong", slices), ("right", ~slices)):
            if len(slices) > 2 and odd.sum() == 1 and wrong.sum() > 2:
                index = ", ".join(str(odd.argmax()) if other == axis else ":" for other in range(wrong.ndim))
                step = " (in a sequence, that is one time step)" if (wrong.ndim, axis) == (3, 1) else ""
                return f"Along axis {axis}, only {name}[{index}] is {verb}{step}."
    return None


def case_pattern(verdicts: list[Verdict]) -> str | None:
    """A setting that separates the failing cases from the passing ones, such as reg > 0."""
    ordinary = [verdict for verdict in verdicts if verdict.case.large is None]
    failing = [dict(flatten(verdict.case.inputs)) for verdict in ordinary if verdict.faults]
    passing = [dict(flatten(verdict.case.inputs)) for verdict in ordinary if not verdict.faults]
    if len(failing) < 2 or not passing:
        return None
    conditions = []
    for name in failing[0]:
        bad, good = ([case.get(name) for case in cases] for cases in (failing, passing))
        numbers = [value for value in bad + good if isinstance(value, int | float)]
        if len(numbers) == len(bad + good) and (least := min(numbers)) in (0, 1) and least not in bad:
            # One case may pass by its own oddity, as when reg > 0 meets weights that are all zero.
            if len(good) - good.count(least) <= 1:
                conditions.append(f"{name} > {least:g}")
        elif isinstance(bad[0], int | float | str) and all(isinstance(v, type(bad[0])) for v in bad + good):
            conditions += [f"{name} = {bad[0]!r}"] * (len(set(bad)) == 1 and bad[0] not in good)
    return f"It fails only where {' and '.join(conditions)}." if conditions else None
