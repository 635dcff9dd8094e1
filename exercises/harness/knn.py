"""Drivers for the k-nearest-neighbour exercises."""

from typing import Any

import numpy as np


def distances(code: Any, X: np.ndarray, X_train: np.ndarray) -> dict[str, Any]:
    classifier = code.owner()
    classifier.train(X_train, np.zeros(len(X_train), dtype=int))
    return {"dists": getattr(classifier, code.name)(X)}


def distances_to_copies(code: Any, X: np.ndarray, X_train: np.ndarray) -> dict[str, Any]:
    """Report NaNs apart from the distances, since which entries round below zero varies with the code."""
    dists = distances(code, X, X_train)["dists"]
    if not isinstance(dists, np.ndarray) or dists.dtype.kind != "f":
        return {"dists": dists, "np.isnan(dists).any()": 0}
    missing = np.isnan(dists)
    return {"dists": np.where(missing, 0, dists), "np.isnan(dists).any()": int(missing.any())}


def vote(code: Any, dists: np.ndarray, y_train: np.ndarray, k: int) -> dict[str, Any]:
    classifier = code.owner()
    classifier.train(np.zeros((len(y_train), 1)), y_train)
    return {"y_pred": classifier.predict_labels(dists, k=k)}
