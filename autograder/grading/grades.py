"""A student's final grade: scores, marks and comments, with the course's policy applied."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from autograder.checker.result import FORMAT, Result
from autograder.grading.lateness import Lateness
from autograder.grading.record import Answer


@dataclass(frozen=True)
class Question:
    """A cell that a person reads. One worth no points, such as a tuning cell, can still get a comment."""

    id: str
    notebook: str
    prompt: str
    answer: Answer
    score: float | None  # None until it is marked
    max_score: float
    comment: str


@dataclass(frozen=True)
class FinalGrade:
    assignment: str
    student: str
    name: str  # "" if the gradebook has none
    submitted_at: datetime | None
    result: Result  # at the course's points, with staff's overrides; empty if it was never graded
    notebooks: dict[str, str]  # exercise id -> its notebook
    overridden: list[str]  # exercises whose score staff changed
    questions: list[Question]
    max_score: float
    lateness: Lateness
    notes: list[str]  # what was wrong with the files; the student sees these too
    flags: list[str]  # for staff alone: reasons for a person to look
    unfinished: list[str]  # why `score` is not final yet. While there is any, it must not be uploaded

    @property
    def graded(self) -> bool:
        return bool(self.result.exercises or self.questions)

    @property
    def written(self) -> float:
        return round(sum(question.score or 0.0 for question in self.questions), 6)

    @property
    def earned(self) -> float:
        return round(self.result.score + self.written, 6)

    @property
    def penalty(self) -> float:
        return round(self.earned * self.lateness.forfeit, 6)

    @property
    def score(self) -> float:
        """The points so far, less the late penalty."""
        return round(self.earned - self.penalty, 6)

    @property
    def grader_failed(self) -> bool:
        return any(
            exercise.status == "grader_error" and exercise.id not in self.overridden
            for exercise in self.result.exercises
        )

    def to_json(self) -> dict[str, Any]:
        exercises = [asdict(exercise) for exercise in self.result.exercises]
        for exercise in exercises:
            exercise["overridden"] = exercise["id"] in self.overridden
            if exercise["status"] == "grader_error" and not exercise["overridden"]:
                exercise["score"] = None
        questions = [
            {
                "id": q.id,
                "score": q.score,
                "max_score": q.max_score,
                "answer": q.answer.state,
                "comment": q.comment,
            }
            for q in self.questions
            if q.max_score or q.score or q.comment
        ]
        return {
            "format": FORMAT,
            "student": self.student,
            "name": self.name,
            "score": self.score if self.graded else None,
            "max_score": self.max_score,
            "final": not self.unfinished,
            "unfinished": self.unfinished,
            "autograded_score": self.result.score if self.graded else None,
            "written_score": self.written if self.graded else None,
            "late_penalty": self.penalty,
            "submitted_at": self.submitted_at and self.submitted_at.isoformat(),
            "due": self.lateness.due and self.lateness.due.isoformat(),
            "days_late": self.lateness.days,
            "free_days_used": self.lateness.free_days_used,
            "flags": self.flags,
            "exercises": exercises,
            "questions": questions,
        }
