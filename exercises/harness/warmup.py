"""Drivers and a judge for the warm-up's promises about copies and types."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.compare import compare_values
from autograder.checker.findings import Finding
from autograder.checker.library import Code

BROKEN = {"image kept": "the image that was passed in has changed", "type": "the result is not of type uint8"}


def patch(code: Code, image: np.ndarray, top: int, left: int, size: int) -> dict[str, Any]:
    given = image.copy()
    result = code.target(given, top, left, size)
    return {"result": result, "image kept": np.array_equal(given, image)}


def brighten(code: Code, images: np.ndarray, amount: int) -> dict[str, Any]:
    result = code.target(images, amount)
    return {"result": result, "type": getattr(result, "dtype", None) == np.uint8}


def promises(inputs: dict[str, Any], outputs: dict[str, Any], expected: dict[str, Any]) -> Iterator[Finding]:
    if finding := compare_values("result", outputs["result"], expected["result"]):
        yield finding
    for name, problem in BROKEN.items():
        if not outputs.get(name, True):
            yield Finding(name, "promise", problem)
