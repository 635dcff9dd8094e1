"""Brings one submission's gradebook rows in step with its record, and reads what staff entered."""

from dataclasses import dataclass

from autograder.grading.gradebook import Book
from autograder.grading.outline import Item
from autograder.grading.record import Record, at_points

AUTO_COMMENTS = {"answered": None, "blank": "No response.", "lost": "No answer could be recovered."}


@dataclass(frozen=True)
class Mark:
    points: float
    auto: float | None = None  # None if only a person can tell
    manual: float | None = None
    extra: float = 0.0
    review: str = ""  # why a person should look at `manual` again

    @property
    def overridden(self) -> bool:
        return bool(self.extra or (self.points and self.manual is not None))

    @property
    def score(self) -> float | None:
        given = self.auto if self.manual is None else self.manual
        return None if given is None else round(min(given, self.points) + self.extra, 6)


def settle_marks(book: Book, submission: str, record: Record) -> dict[str, Mark]:
    """Write the automatic scores, and return each graded cell's mark by grade_id."""
    sql = """SELECT g.cell_id, g.id, g.auto_score, g.manual_score, g.extra_credit, g.needs_manual_grade,
                    r.mark, r.reason
             FROM submitted_notebook n JOIN grade g ON g.notebook_id = n.id
             LEFT JOIN cs231n_review r ON r.grade_id = g.id WHERE n.assignment_id = ?"""
    rows = {cell: rest for cell, *rest in book.db.execute(sql, (submission,))}
    automatic = _automatic_scores(book.outline.items, record)
    marks = {}
    for item in book.outline.items:
        if item.kind == "unmarked":
            continue
        if book.marked[item.cell] not in rows:
            marks[item.cell] = Mark(item.points)
            continue
        row, stored, manual, extra, waits, doubted, reason = rows[book.marked[item.cell]]
        if reason and not (waits and doubted == manual):
            book.db.execute("DELETE FROM cs231n_review WHERE grade_id = ?", (row,))
            reason = None
        mark = marks[item.cell] = Mark(item.points, automatic[item.cell], manual, extra or 0.0, reason or "")
        wanted = (mark.auto, mark.score is None or bool(reason))
        if (stored, waits) != wanted:
            book.db.execute(
                "UPDATE grade SET auto_score = ?, needs_manual_grade = ? WHERE id = ?", (*wanted, row)
            )
    return marks


def _automatic_scores(items: list[Item], record: Record) -> dict[str, float | None]:
    results = {exercise.id: exercise for exercise in record.result.exercises}
    scores: dict[str, float | None] = {}
    for item in items:
        result = results.get(item.id)
        if not item.points or record.answer(item.cell).state == "blank":
            scores[item.cell] = 0.0
        elif result and result.status != "grader_error":
            scores[item.cell] = at_points(result, item.points).score
        else:
            scores[item.cell] = None
    return scores


def settle_comments(book: Book, submission: str, record: Record) -> dict[str, str]:
    """Write the automatic comments, and return staff's comments by grade_id."""
    sql = """SELECT c.cell_id, c.id, c.auto_comment, c.manual_comment
             FROM submitted_notebook n JOIN comment c ON c.notebook_id = n.id WHERE n.assignment_id = ?"""
    cells = {row: cell for cell, row in book.commented.items()}
    comments = {}
    for cell_row, row, stored, manual in book.db.execute(sql, (submission,)).fetchall():
        cell = cells[cell_row]
        wanted = AUTO_COMMENTS[record.answer(cell).state]
        if stored != wanted:
            book.db.execute("UPDATE comment SET auto_comment = ? WHERE id = ?", (wanted, row))
        comments[cell] = manual or ""
    return comments
