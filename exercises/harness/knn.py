"""Drivers and a judge for the k-nearest-neighbour exercises."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.compare import compare_values
from autograder.checker.findings import Finding


def distances(code: Any, X: np.ndarray, X_train: np.ndarray) -> dict[str, Any]:
    classifier = code.owner()
    classifier.train(X_train, np.zeros(len(X_train), dtype=int))
    return {"dists": getattr(classifier, code.name)(X)}


def distances_to_copies(code: Any, X: np.ndarray, X_train: np.ndarray) -> dict[str, Any]:
    """Report NaNs apart from the distances, since which entries round below zero varies with the code."""
    dists = distances(code, X, X_train)["dists"]
    if not isinstance(dists, np.ndarray) or dists.dtype.kind != "f":
        return {"dists": dists, "has_nan": 0}
    missing = np.isnan(dists)
    return {"dists": np.where(missing, 0, dists), "has_nan": int(missing.any())}


def free_of_nan(
    inputs: dict[str, Any], outputs: dict[str, Any], expected: dict[str, Any]
) -> Iterator[Finding]:
    # The root magnifies the rounding error of a square that should be zero, hence the wider tolerance.
    if finding := compare_values("dists", outputs["dists"], expected["dists"], 1e-4):
        yield finding
    elif outputs["has_nan"]:
        yield Finding("has_nan", "nan", "dists is NaN for some pairs of equal points")


def vote(code: Any, dists: np.ndarray, y_train: np.ndarray, k: int) -> dict[str, Any]:
    classifier = code.owner()
    classifier.train(np.zeros((len(y_train), 1)), y_train)
    return {"y_pred": classifier.predict_labels(dists, k=k)}
