"""A driver and a judge for principal components, which are not unique."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.compare import compare_values
from autograder.checker.findings import Finding
from autograder.checker.library import Code

Values = dict[str, Any]


def up_to_sign(code: Code, X: np.ndarray) -> Values:
    """For distinct variances, where only the sign of each component is free."""
    outputs = code.unpack(code.target(X), "variances", "components")
    components = outputs.pop("components")
    if _is_square(components, X.shape[1]):
        # Turn each column towards a fixed direction, to which no case's component is perpendicular.
        leaning = np.sin(np.arange(1.0, len(components) + 1)) @ np.asarray(components)
        components = np.where(leaning < 0, -np.asarray(components), components)
    return outputs | {"components (up to sign)": components}


def any_basis(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    """For equal variances, where any perpendicular directions that span the same space will do.

    Rounding picks among those, so no finding quotes the components: a known mistake must look the same
    whichever were picked.
    """
    if wrong := compare_values("variances", outputs["variances"], expected["variances"], 1e-6):
        yield wrong
    components = outputs["components"]
    if not np.allclose(components.T @ components, np.eye(len(components)), atol=1e-6):
        problem = (
            "the components are not perpendicular directions of length 1. Where variances are equal, "
            "np.linalg.eig does not promise that, while np.linalg.eigh does"
        )
        yield Finding("", "not perpendicular", problem)
    elif compare_values("", np.var(inputs["X"] @ components, axis=0), expected["variances"], 1e-6):
        yield Finding("", "other variance", "the variance of X along a component is not that component's own")


def _is_square(value: Any, size: int) -> bool:
    return np.shape(value) == (size, size) and np.asarray(value).dtype.kind == "f"
