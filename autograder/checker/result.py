"""Scores and feedback, in the form that `check --json` prints."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

FORMAT = 1
Status = Literal["passed", "failed", "not_attempted", "error", "grader_error"]


@dataclass(frozen=True)
class ExerciseResult:
    id: str
    status: Status
    score: float
    max_score: float
    message: str = ""
    hint: str | None = None
    warnings: list[str] = field(default_factory=list)
    mistake: str | None = None  # the name of the known mistake that `hint` is for
    flags: list[str] = field(default_factory=list)  # for staff alone: reasons for a person to look
    stalled: bool = False  # it ran out of wall time, which a busy machine can cause


@dataclass(frozen=True)
class Result:
    exercises: list[ExerciseResult]

    @property
    def score(self) -> float:
        return round(sum(exercise.score for exercise in self.exercises), 6)

    @property
    def max_score(self) -> float:
        return round(sum(exercise.max_score for exercise in self.exercises), 6)

    def to_json(self) -> dict[str, Any]:
        exercises = [asdict(exercise) for exercise in self.exercises]
        return {"format": FORMAT, "score": self.score, "max_score": self.max_score, "exercises": exercises}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        return cls([ExerciseResult(**exercise) for exercise in data["exercises"]])
