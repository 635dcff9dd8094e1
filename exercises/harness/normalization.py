"""Drivers for batch norm, which keeps its running statistics in the dict that it is given."""

from typing import Any

import numpy as np

from autograder.checker.library import Code


def with_running_statistics(
    code: Code, x: np.ndarray, gamma: np.ndarray, beta: np.ndarray, bn_param: dict[str, Any]
) -> dict[str, Any]:
    out = code.unpack(code.target(x, gamma, beta, bn_param), "out", "cache")["out"]
    return {"out": out} | {key: bn_param.get(key) for key in ("running_mean", "running_var")}


def train_then_test(
    code: Code,
    batches: np.ndarray,
    x: np.ndarray,
    gamma: np.ndarray,
    beta: np.ndarray,
    bn_param: dict[str, Any],
) -> dict[str, Any]:
    for batch in batches:
        code.target(batch, gamma, beta, bn_param)
    bn_param["mode"] = "test"
    return with_running_statistics(code, x, gamma, beta, bn_param)
