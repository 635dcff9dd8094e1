"""Who moved in a regrade, and why. Marks that staff entered in the meantime are not moves."""

import json
from dataclasses import dataclass, replace
from typing import Any

from autograder.grading.final import Settled
from autograder.grading.gradebook import Book


@dataclass(frozen=True)
class Move:
    student: str
    before: float
    after: float
    reasons: list[str]

    def __str__(self) -> str:
        return f"{self.student}: {self.before:g} -> {self.after:g} ({'; '.join(self.reasons)})"


def _standing(settled: Settled) -> dict[str, Any]:
    record = settled.record
    assert record
    return {
        "code": record.code,
        "checks": record.checks,
        "forfeit": settled.grade.lateness.forfeit,
        "marks": {cell: [mark.points, mark.auto] for cell, mark in settled.marks.items()},
        "answers": {cell: answer.digest for cell, answer in record.answers.items()},
    }


def find_move(book: Book, settled: Settled) -> tuple[Move | None, str | None]:
    """Return the move since the last report, and the new standing to save if it differs."""
    grade, new = settled.grade, _standing(settled)
    sql = "SELECT standing FROM cs231n_record WHERE submission_id = ?"
    [saved] = book.db.execute(sql, (book.submission(grade.student),)).fetchone()
    standing = json.dumps(new)
    if saved in (None, standing):
        return None, None if saved else standing

    old = json.loads(saved)
    causes = [
        f"the {what} changed"
        for key, what in (("code", "submission"), ("checks", "checks"))
        if old[key] != new[key]
    ]
    commented = {question.id for question in grade.questions if question.comment}
    earned, rescored, repriced, reasons = 0.0, [], [], []
    for item in book.outline.items:
        mark = settled.marks.get(item.cell)
        if mark:
            points, auto = old["marks"].get(item.cell, (0.0, 0.0))
            before = replace(mark, points=points, auto=auto).score
            earned += before or 0.0
            if points != item.points:
                repriced.append(f"{item.id} is worth {item.points:g}, not {points:g}")
            counts = item.kind == "check" and points and item.points
            if counts and _share(auto, points) != _share(mark.auto, item.points):
                rescored.append(f"{item.id} {_shown(auto)} -> {_shown(mark.auto)}")
        read = item.id in commented or (mark and mark.manual is not None)
        if read and old["answers"].get(item.cell) != new["answers"].get(item.cell):
            reasons.append(f"the answer to {item.id} changed after staff read it")
    if rescored:
        reasons.insert(0, f"{' and '.join(causes) or 'checked again'}: {', '.join(rescored)}")
    if old["forfeit"] != new["forfeit"]:
        reasons.append(f"the late penalty is {new['forfeit']:.0%}, not {old['forfeit']:.0%}")
    total = round(earned * (1 - old["forfeit"]), 6)
    if not reasons and abs(total - grade.score) < 1e-5:
        return None, standing
    return Move(grade.student, total, grade.score, reasons + repriced), standing


def save_standings(book: Book, standings: dict[str, str]) -> None:
    sql = "UPDATE cs231n_record SET standing = ? WHERE submission_id = ?"
    book.db.executemany(
        sql, [(standing, book.submission(student)) for student, standing in standings.items()]
    )


def _share(score: float | None, points: float) -> float | None:
    return None if score is None else round(score / points, 4)


def _shown(score: float | None) -> str:
    return "unchecked" if score is None else f"{score:g}"
