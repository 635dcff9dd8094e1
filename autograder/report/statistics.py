"""What a class's grades say about the assignment."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.checker.result import ExerciseResult
from autograder.grading.grades import FinalGrade

BINS = 10


@dataclass(frozen=True)
class Difficulty:
    id: str
    points: float
    share: float  # of its points, that the class earned
    count: int  # students with a score for it
    full: int
    skipped: int
    usual: str  # the most common message that no named mistake explains


@dataclass(frozen=True)
class Mistake:
    exercise: str
    name: str
    hint: str
    students: list[str]


def histogram(scores: Sequence[float], most: float) -> list[int]:
    """Count the scores in each tenth of the maximum. Full marks and extra credit are in the last."""
    counts = Counter(min(BINS - 1, max(0, int(round(BINS * score / (most or 1), 9)))) for score in scores)
    return [counts[k] for k in range(BINS)]


def hardest(grades: Sequence[FinalGrade]) -> list[Difficulty]:
    """Return the exercises and questions that count, hardest first. What has no score yet is no zero."""
    results: dict[str, list[ExerciseResult]] = defaultdict(list)
    for grade in grades:
        for exercise in grade.result.exercises:
            if exercise.status != "grader_error" or exercise.id in grade.overridden:
                results[exercise.id].append(exercise)
        for q in (q for q in grade.questions if q.score is not None):
            blank = q.answer.state == "blank"
            results[q.id].append(
                ExerciseResult(q.id, "not_attempted" if blank else "passed", q.score or 0.0, q.max_score)
            )
    # Blank answers score zero at once, so a question that nobody has marked would seem the hardest of all.
    waiting = {q.id for grade in grades for q in grade.questions if q.score is None}
    rows = [_difficulty(id, each) for id, each in results.items() if each[0].max_score and id not in waiting]
    return sorted(rows, key=lambda row: row.share)


def _difficulty(id: str, results: list[ExerciseResult]) -> Difficulty:
    points = results[0].max_score
    messages = Counter(
        result.message.partition("\n")[0][:200]
        for result in results
        if result.status in ("failed", "error") and not result.mistake
    )
    return Difficulty(
        id=id,
        points=points,
        share=sum(min(result.score, points) for result in results) / (points * len(results)),
        count=len(results),
        full=sum(result.score >= points for result in results),
        skipped=sum(result.status == "not_attempted" for result in results),
        usual=messages.most_common(1)[0][0] if messages else "",
    )


def common_mistakes(grades: Sequence[FinalGrade]) -> list[Mistake]:
    found: dict[tuple[str, str], Mistake] = {}
    for grade in grades:
        for exercise in grade.result.exercises:
            if exercise.mistake:
                blank = Mistake(exercise.id, exercise.mistake, exercise.hint or "", [])
                found.setdefault((exercise.id, exercise.mistake), blank).students.append(grade.student)
    return sorted(found.values(), key=lambda mistake: -len(mistake.students))
