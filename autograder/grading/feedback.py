"""The page that a student gets back. It is made from their grade alone, which holds no model answer."""

from pathlib import Path

from autograder.grading import files
from autograder.grading.grades import FinalGrade
from autograder.grading.pages import render


def render_feedback(grade: FinalGrade) -> str:
    questions = [q for q in grade.questions if q.max_score or q.score or q.comment]
    sections = [
        (
            notebook,
            [exercise for exercise in grade.result.exercises if grade.notebooks[exercise.id] == notebook],
            [question for question in questions if question.notebook == notebook],
        )
        for notebook in sorted({*grade.notebooks.values(), *(question.notebook for question in questions)})
    ]
    return render("feedback.html", grade=grade, sections=sections)


def write_feedback(root: Path, grade: FinalGrade) -> Path:
    """Write `feedback/STUDENT/ASSIGNMENT/feedback.html` and return its path."""
    place = Path(grade.student, grade.assignment)
    path = root / "feedback" / place / "feedback.html"
    files.write(path, render_feedback(grade).encode("utf-8", "replace"))
    files.copy_receipts(root / "autograded" / place, path.parent)
    return path
