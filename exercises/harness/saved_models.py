"""The driver that scores a saved model."""

from pathlib import Path
from typing import Any

from autograder.checker.library import Code


def score(code: Code, path: str, split: str, kinds: list[str], features: str | None) -> dict[str, Any]:
    return {"value": code.module("saved").score(Path(path), split, tuple(kinds), features)}
