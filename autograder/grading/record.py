"""What grading found in one submission. It is kept in the gradebook, and is free of policy and of marks."""

import json
from dataclasses import dataclass, replace
from typing import Literal

from autograder.checker.result import ExerciseResult, Result


@dataclass(frozen=True)
class Answer:
    state: Literal["answered", "blank", "lost"]  # lost: there may be one, but it could not be recovered
    text: str = ""
    digest: str = ""  # of its words and pictures
    is_code: bool = False


@dataclass(frozen=True)
class Record:
    result: Result
    answers: dict[str, Answer]  # by grade_id
    notes: list[str]  # what was wrong with the files
    submitted_at: str | None  # ISO 8601, in UTC
    # What it was made from, to tell when it must be made again:
    files: str  # the signature of the submitted folder
    code: str  # the digest of its library and saved models
    checks: str  # the fingerprint of the checks and limits
    outline: str
    sizes: dict[str, int]  # of the notebooks in autograded/

    @property
    def failed(self) -> bool:
        return any(exercise.status == "grader_error" for exercise in self.result.exercises)

    def answer(self, cell: str) -> Answer:
        """Return the answer in a cell. A task cell has none of its own, and always needs a person."""
        return self.answers.get(cell, Answer("answered"))

    def dumps(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def loads(cls, text: str) -> "Record":
        data = json.loads(text)
        answers = {cell: Answer(**answer) for cell, answer in data["answers"].items()}
        return cls(**data | {"result": Result.from_json(data["result"]), "answers": answers})


def at_points(result: ExerciseResult, points: float) -> ExerciseResult:
    """Return the result with the same share of `points`."""
    if result.max_score == points:
        return result
    share = result.score / result.max_score if result.max_score else 0.0
    return replace(result, score=min(points, round(share * points, 6)), max_score=points)
