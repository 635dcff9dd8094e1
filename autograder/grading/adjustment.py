"""Makes formgrader's totals equal the export's.

Formgrader adds up grades and ignores nbgrader's own late-penalty column. So each notebook of a late
submission gets one more grade, which is negative: the penalty, and any part of a mark above its cell's
present maximum. That grade belongs to a task cell outside every assignment, so a new release does not see it,
and a trigger updates it whenever someone enters a mark.
"""

import sqlite3
from uuid import uuid4

CELL = "course-policy"


def _amount(notebook: str) -> str:
    mark, extra = "coalesce(g.manual_score, g.auto_score, 0)", "coalesce(g.extra_credit, 0)"
    counted = f"(min({mark}, coalesce(c.max_score, t.max_score)) + {extra}) * (1 - r.forfeit)"
    return f"""(
        SELECT round(total({counted} - {mark} - {extra}), 8) FROM grade g
        LEFT JOIN grade_cells c ON c.id = g.cell_id
        LEFT JOIN task_cells t ON t.id = g.cell_id
        JOIN submitted_notebook n ON n.id = g.notebook_id
        JOIN cs231n_record r ON r.submission_id = n.assignment_id
        WHERE g.notebook_id = {notebook} AND g.cell_id != '{CELL}')"""


def _update(notebook: str) -> str:
    return f"""UPDATE grade SET auto_score = {_amount(notebook)}
               WHERE cell_id = '{CELL}' AND notebook_id = {notebook}"""


SCHEMA = [
    f"""CREATE TRIGGER IF NOT EXISTS cs231n_adjust AFTER UPDATE OF manual_score, extra_credit ON grade
        BEGIN {_update("NEW.notebook_id")}; END"""
]


def adjust(db: sqlite3.Connection, submission: str, forfeit: float, needed: bool) -> None:
    """Add, update or remove a submission's adjustments, once its other grades are up to date."""
    sql = "UPDATE cs231n_record SET forfeit = ? WHERE submission_id = ? AND forfeit != ?"
    db.execute(sql, (forfeit, submission, forfeit))
    sql = """UPDATE submitted_notebook SET late_submission_penalty = NULL
             WHERE assignment_id = ? AND late_submission_penalty IS NOT NULL"""
    db.execute(sql, (submission,))
    notebooks = db.execute(
        "SELECT id FROM submitted_notebook WHERE assignment_id = ?", (submission,)
    ).fetchall()
    if not needed:
        db.executemany(f"DELETE FROM grade WHERE cell_id = '{CELL}' AND notebook_id = ?", notebooks)
        return
    db.execute(f"INSERT OR IGNORE INTO notebook (id, name) VALUES ('{CELL}', '{CELL}')")
    db.execute(
        "INSERT OR IGNORE INTO base_cell (id, name, notebook_id, type) VALUES (?, ?, ?, 'TaskCell')",
        [CELL] * 3,
    )
    db.execute(
        f"INSERT OR IGNORE INTO task_cells (id, max_score, cell_type) VALUES ('{CELL}', 0, 'markdown')"
    )
    for (notebook,) in notebooks:
        sql = "INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade) VALUES (?, ?, ?, 0)"
        db.execute(sql, (uuid4().hex, notebook, CELL))
        db.execute(_update(":notebook"), {"notebook": notebook})
