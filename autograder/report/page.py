"""Puts the class report together."""

from statistics import mean, median

from autograder.checker.errors import UserError
from autograder.course import Course
from autograder.grading.final import class_warnings, final_grades
from autograder.grading.grades import FinalGrade
from autograder.grading.pages import render
from autograder.intake.record import read_record
from autograder.report.pairs import compare_class
from autograder.report.statistics import common_mistakes, hardest, histogram


def render_report(course: Course, assignment: str, pairs: int) -> str:
    grades = final_grades(course, assignment)
    graded = [grade for grade in grades if grade.graded]
    if not graded:
        raise UserError(f"Nothing has been graded for {assignment}. Run `cs231n grade {assignment}` first.")
    record = read_record(course.root, assignment)
    students = [grade.student for grade in grades]
    comparisons, unread = (
        compare_class(course, assignment, students, record.students, pairs) if pairs else ([], [])
    )
    scores, most = [grade.score for grade in graded], graded[0].max_score
    return render(
        "report.html",
        assignment=assignment,
        names={grade.student: grade.name for grade in grades},
        graded=len(graded),
        not_final=sum(bool(grade.unfinished) for grade in grades),
        most=most,
        figures={
            "median": median(scores),
            "mean": mean(scores),
            "lowest": min(scores),
            "highest": max(scores),
        },
        bins=histogram(scores, most),
        hardest=hardest(graded),
        mistakes=common_mistakes(graded),
        unmarked=_unmarked(graded),
        attention={grade.student: reasons for grade in grades if (reasons := _reasons(grade))},
        class_notes=record.unmatched + class_warnings(course, assignment, students),
        compared=bool(pairs),
        comparisons=comparisons,
        unread=unread,
    )


def _unmarked(grades: list[FinalGrade]) -> dict[str, int]:
    counts = {
        q.id: sum(g.questions[k].score is None for g in grades) for k, q in enumerate(grades[0].questions)
    }
    return {id: count for id, count in counts.items() if count}


def _reasons(grade: FinalGrade) -> list[str]:
    """Answers that only wait their turn are counted by question, or they would bury the rest."""
    routine = {f"{q.id} is not marked" for q in grade.questions if q.answer.state != "lost"}
    waiting = [f"Not final: {reason}." for reason in grade.unfinished if reason not in routine]
    return [*grade.flags, *waiting]
