"""Gradescope's `results.json`."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from autograder.checker.result import ExerciseResult
from autograder.gradescope.package import Package

UNCHECKED = "The grader did not check this. That is not a zero: ask the course staff to grade it."


def to_json(package: Package, results: Mapping[str, ExerciseResult], notes: Sequence[str]) -> bytes:
    """`notes` are shown at once. All output is plain text, since some of it is the student's."""
    checked = {id: result for id, result in results.items() if result.status != "grader_error"}
    tests = [
        _test(id, points, checked.get(id)) | {"number": str(number), "visibility": package.visibility}
        for number, (id, points) in enumerate(package.kit.points.items(), 1)
    ]
    unchecked = [id for id in package.kit.points if id not in checked]
    warning = "Some exercises were not checked, so the score is not final. Please tell the course staff."
    document = {
        "score": round(sum(result.score for result in checked.values()), 4),
        "output": _valid("\n".join([warning] * bool(unchecked) + list(notes))),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"unchecked": unchecked, "checks": package.kit.fingerprint},
        "tests": tests,
    }
    return json.dumps(document, indent=1, allow_nan=False).encode()


def _test(id: str, points: float, result: ExerciseResult | None) -> dict[str, Any]:
    if result is None:
        return {"name": id, "status": "failed", "output": UNCHECKED}
    lines = [result.message, result.hint and f"Hint: {result.hint}", *(f"Note: {w}" for w in result.warnings)]
    return {
        "name": id,
        "status": "passed" if result.status == "passed" else "failed",
        "score": result.score,
        "max_score": points,
        "output": _valid("\n".join(filter(None, lines))),
    }


def _valid(text: str) -> str:
    """File names and exceptions can hold half a character or a NUL, which JSON parsers may refuse."""
    return text.encode("utf-8", "replace").decode().replace("\0", "?")
