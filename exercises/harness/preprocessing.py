"""Drivers for principal components, which are not unique. They report only what right answers share."""

from typing import Any

import numpy as np

from autograder.checker.library import Code


def up_to_sign(code: Code, X: np.ndarray) -> dict[str, Any]:
    """For distinct variances, where only the sign of each component is free."""
    outputs = code.unpack(code.target(X), "variances", "components")
    components = outputs.pop("components")
    if _is_square(components, X.shape[1]):
        # Turn each column towards a fixed direction, to which no case's component is perpendicular.
        leaning = np.sin(np.arange(1.0, len(components) + 1)) @ np.asarray(components)
        components = np.where(leaning < 0, -np.asarray(components), components)
    return outputs | {"components (up to sign)": components}


def invariants(code: Code, X: np.ndarray) -> dict[str, Any]:
    """For equal variances, where any perpendicular directions that span the same space will do."""
    outputs = code.unpack(code.target(X), "variances", "components")
    components = outputs.pop("components")
    if not _is_square(components, X.shape[1]):
        return outputs
    components = np.asarray(components)
    return outputs | {
        "components.T @ components": components.T @ components,
        "the variance along each component": np.var(X @ components, axis=0),
    }


def _is_square(value: Any, size: int) -> bool:
    return np.shape(value) == (size, size) and np.asarray(value).dtype.kind == "f"
