"""Says what the numbers show when no known mistake fits. These are observations, never guesses."""

from collections.abc import Iterator, Sequence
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
        elif isinstance(value, list) and value and isinstance(value[0], np.ndarray):
            shapes.append(f"{name} {len(value)} of {value[0].shape}")
        elif isinstance(value, float):
            if not hidden or float(f"{value:.4g}") == value:  # a drawn number is part of the secret
                settings.append(f"{name}={value:.6g}")
        elif len(repr(value)) <= 24 and not (hidden and isinstance(value, list)):
            settings.append(f"{name}={value!r}")
        elif isinstance(value, list):
            shapes.append(f"{name} (a list)")
    return ", ".join(shapes[:7] + ["..."] * (len(shapes) > 7) + settings)


def array_pattern(
    verdict: Verdict, fault: Finding, hidden: bool, others: Sequence[Verdict] = ()
) -> str | None:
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
        if factor := factor_of(verdict, name):
            if named := name_factor(factor, name, verdict, others):
                return f"{name} {named}."
            if np.count_nonzero(expected) > 2:
                return f"{name} is off by a constant factor" + f", {factor:.4g}" * (not hidden) + "."
        if got.size > 2 and np.ptp(expected) and equal(got - (got - expected).mean(), expected):
            return f"Every entry of {name} is off by the same amount."
        if got.size > 3 and equal(np.sort(got, axis=None), np.sort(expected, axis=None)):
            return f"{name} has the right values in the wrong places."
    wrong = wrong_entries(got, expected, verdict.case.tolerance)
    zeros = verdict.case.expected[name].dtype.kind == "f" and wrong.sum() > 2 and not got[wrong].any()
    return where_wrong(name, wrong) or (f"Every wrong entry of {name} is zero." if zeros else None)


def factor_of(verdict: Verdict, name: str) -> float | None:
    """The number by which the answer must be multiplied to give this output, if there is one."""
    got, expected = verdict.outputs.get(name), verdict.case.expected.get(name)
    if got is None or expected is None or got.shape != expected.shape or got.dtype.kind == "U":
        return None
    with np.errstate(all="ignore"):
        got, expected = got.astype(np.float64), expected.astype(np.float64)
        factor = float(np.vdot(got, expected) / np.vdot(expected, expected))
        if not np.isfinite(factor) or not factor:
            return None
        return None if wrong_entries(got / factor, expected, verdict.case.tolerance).any() else factor


def readings(factor: float, inputs: dict[str, Any]) -> dict[tuple[str, str], float]:
    """Every way to name a factor, the plainest first: (operation, where the amount is from) -> amount."""
    amounts: dict[str, float] = {"": 2}
    for name, value in flatten(inputs):
        if isinstance(value, np.ndarray):
            amounts |= {f", the length of axis {k} of {name}": size for k, size in enumerate(value.shape)}
        elif isinstance(value, float) and float(f"{value:.4g}") == value:
            amounts[f", the value of {name}"] = value
    return {
        (operation, source): amount
        for source, amount in amounts.items()
        for operation, power in (("times", 1), ("divided by", -1))
        if amount > 0 and amount != 1 and abs(factor / amount**power - 1) < 1e-5
    }


def name_factor(factor: float, name: str, verdict: Verdict, others: Sequence[Verdict]) -> str | None:
    """Small sizes coincide, so a reading counts only if it fits every case that is off by a factor."""
    if abs(factor + 1) < 1e-5:
        return "has the wrong sign"
    elsewhere = [
        readings(theirs, other.case.inputs)
        for other in others
        if any(fault.output == name for fault in other.faults) and (theirs := factor_of(other, name))
    ]
    for (operation, source), amount in readings(factor, verdict.case.inputs).items():
        if all((operation, source) in found for found in elsewhere):
            return f"is the answer {operation} {amount:g}{source}"
    return None


def where_wrong(name: str, wrong: np.ndarray) -> str | None:
    if wrong.ndim == 4 and min(wrong.shape[2:]) > 2 and not wrong[:, :, 1:-1, 1:-1].any():
        return f"{name} is wrong only at the border of the image."
    for axis in range(wrong.ndim if wrong.ndim > 1 else 0):
        slices = wrong.any(axis=tuple(other for other in range(wrong.ndim) if other != axis))
        for verb, odd in (("wrong", slices), ("right", ~slices)):
            # Scattered errors spare one slice by chance, so the wrong slices must be mostly wrong.
            dense = verb == "wrong" or wrong.sum() > 0.6 * wrong.size * slices.mean()
            if slices.size > 2 and odd.sum() == 1 and wrong.sum() > 2 and dense:
                index = ", ".join(str(odd.argmax()) if other == axis else ":" for other in range(wrong.ndim))
                step = " (in a sequence, that is one time step)" if (wrong.ndim, axis) == (3, 1) else ""
                return f"Along axis {axis}, only {name}[{index}] is {verb}{step}."
    if wrong.ndim == 2 and len(wrong) > 1:  # such as one gate's share of an LSTM's weights
        (columns,) = np.nonzero(wrong.any(axis=0))
        if 1 < len(columns) < wrong.shape[1] and wrong[:, columns[0] : columns[-1] + 1].all():
            return f"Only columns {columns[0]} to {columns[-1]} of {name} are wrong."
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
