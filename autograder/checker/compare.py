"""Compares one output with the answer: type, shape, finiteness, then values. Nothing is broadcast."""

import numpy as np

from .findings import Finding

FLOOR = 1e-9  # an answer that is zero apart from rounding must not set the scale
PLAIN_TYPES = {"NoneType": "None", "complex": "complex"} | {
    name: f"a {name}" for name in ("dict", "tuple", "list", "set", "function", "method", "generator")
}


def compare_form(name: str, got: np.ndarray | str | None, expected: np.ndarray) -> Finding | None:
    """What is wrong before any value is looked at."""
    wanted = "text" if expected.dtype.kind == "U" else "an array of numbers" if expected.ndim else "a number"
    if got is None:
        return Finding(name, "missing", f"{name} is missing")
    if isinstance(got, str):
        return Finding(
            name, "type", f"{name} is {PLAIN_TYPES.get(got, 'of another type')}, expected {wanted}"
        )
    if got.size and expected.size and (got.dtype.kind == "U") != (expected.dtype.kind == "U"):
        return Finding(name, "type", f"{name} has the wrong type, expected {wanted}")
    if got.shape != expected.shape:
        # Huge sizes beside an empty axis could spell out the hidden inputs.
        shown = (
            f"shape {got.shape}" if got.ndim <= 6 and max(got.shape, default=0) < 10_000 else "a huge shape"
        )
        return Finding(name, "shape", f"{name} has {shown}, expected {expected.shape or 'a single number'}")
    if got.dtype.kind == "f" and (bad := ~np.isfinite(got) & np.isfinite(expected)).any():
        what = "NaN" if np.isnan(got[bad]).any() else "infinite"
        return Finding(
            name, "finite", f"{name} is {what}" + (f" in {bad.sum()} of {bad.size} entries" * (bad.size > 1))
        )
    return None


def wrong_entries(got: np.ndarray, expected: np.ndarray, tolerance: float) -> np.ndarray:
    """A mask of the entries that differ by more than `tolerance` times the largest expected value."""
    if "U" in (got.dtype.kind, expected.dtype.kind):
        return np.asarray(got.astype(str) != expected.astype(str))
    with np.errstate(all="ignore"):
        got, expected = got.astype(np.float64), expected.astype(np.float64)
        scale = np.abs(expected).max(initial=0.0, where=np.isfinite(expected))
        return np.asarray(~((np.abs(got - expected) <= tolerance * scale + FLOOR) | (got == expected)))


def compare_values(
    name: str, got: np.ndarray, expected: np.ndarray, tolerance: float = 1e-6
) -> Finding | None:
    """What is wrong with `got`, if anything."""
    got, expected = np.asarray(got), np.asarray(expected)
    if got.shape != expected.shape:
        return compare_form(name, got, expected)
    wrong = wrong_entries(got, expected, tolerance)
    if not wrong.any():
        return None
    problem = f"{name} is wrong" + f" in {wrong.sum()} of {wrong.size} entries" * (wrong.size > 1)
    if expected.dtype.kind == "U":
        index = np.unravel_index(wrong.argmax(), wrong.shape)
        values = f"is {str(got[index])[:80]!r}, expected {str(expected[index])!r}"
    else:
        with np.errstate(all="ignore"):
            gap = np.where(wrong, np.abs(got.astype(np.float64) - expected), -1.0)
        index = np.unravel_index(gap.argmax(), gap.shape)
        values = f"is {float(got[index]):.7g}, expected {float(expected[index]):.7g}, off by {gap[index]:.2g}"
    entry = f"{name}[{', '.join(map(str, index))}]" if index else "it"
    return Finding(name, "values", problem, f"{entry} {values}")
