"""A result as a student reads it: text for the terminal, HTML for a notebook."""

import re
import textwrap
from html import escape

import numpy as np

from .assess import first_failure
from .compare import wrong_entries
from .engine import Checked
from .result import ExerciseResult, Result
from .suite import Suite
from .verdicts import Verdict

WORDS = {
    "passed": "passed",
    "failed": "failed",
    "not_attempted": "not written yet",
    "error": "stopped with an error",
    "grader_error": "could not be checked",
}
COLOURS = {"passed": "#2e8540", "not_attempted": "#888888", "grader_error": "#b8860b"}
RED = "#d1372f"
MOST_PANELS, MOST_ROWS, MOST_COLUMNS = 8, 16, 24


def headline(result: ExerciseResult, aside: str | None = None) -> str:
    points = f"{result.score:.3g} of {result.max_score:g} point{'s' * (result.max_score != 1)}"
    return f"{result.id}: {WORDS[result.status]} ({aside or (points if result.max_score else 'optional')})"


def details(result: ExerciseResult) -> list[str]:
    hint = [f"Hint: {result.hint}"] if result.hint else []
    return result.message.splitlines() + hint + [f"Warning: {warning}" for warning in result.warnings]


def progress(result: Result, suite: Suite, command: str) -> str:
    """Every exercise by notebook, the total, and what to do next."""
    lines: list[str] = []
    notebook = None
    said: set[str] = set()
    for exercise in result.exercises:
        spec = suite.specs[exercise.id]
        if notebook != (notebook := f"{spec.assignment}/{spec.notebook}"):
            lines += ["", notebook]
        lines.append(f"  {'+' if exercise.status == 'passed' else '-'} {headline(exercise)}")
        if exercise.status != "not_attempted" or len(result.exercises) == 1:
            for line in details(exercise):
                if "is given code" not in line or line not in said:
                    lines.append(textwrap.fill(line, 110, initial_indent=" " * 6, subsequent_indent=" " * 8))
                said.add(line)
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    lines += [
        "",
        f"{passed} of {len(result.exercises)} passed: {result.score:.4g} of {result.max_score:g} points.",
    ]
    waiting = sorted((e for e in result.exercises if e.status != "passed"), key=lambda e: not e.max_score)
    if waiting and len(result.exercises) > 1:
        spec = suite.specs[waiting[0].id]
        optional = "" if spec.points else " (all that is left is optional)"
        lines.append(
            f"Next{optional}: {spec.id}, in {spec.notebook}. Check it alone: {command} --only {spec.id}"
        )
    return "\n".join(lines[1:])


def markup(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def html(checked: Checked, aside: str | None = None) -> str:
    result = checked.result
    colour = COLOURS.get(result.status, RED)
    parts = [f'<b style="color:{colour}">{escape(headline(result, aside))}</b>']
    parts += [f"<div>{markup(line)}</div>" for line in result.message.splitlines()]
    if result.hint:
        style = "margin:6px 0;padding:6px 10px;background-color:rgba(255,193,7,0.2)"
        parts.append(f'<div style="{style}"><b>Hint.</b> {markup(result.hint)}</div>')
    parts += [f"<div><b>Warning.</b> {markup(warning)}</div>" for warning in result.warnings]
    if result.status in ("failed", "error") and (first := first_failure(checked.verdicts)):
        parts.append(picture(first))
        fetch = escape(f'from autograder import failing_case; case = failing_case("{result.id}")')
        parts.append(f'<div style="opacity:0.7">To look closer: <code>{fetch}</code></div>')
    style = f"border-left:4px solid {colour};padding:4px 12px;line-height:1.5"
    # The classes keep MathJax from reading a pair of dollar signs in a quoted line as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


def picture(verdict: Verdict) -> str:
    """A grid for each matrix in the first wrong array, red where it differs from the answer."""
    case = verdict.case
    names = [fault.output for fault in verdict.faults if fault.kind in ("values", "finite")]
    name = next((n for n in names if n in verdict.outputs and case.expected[n].size > 1), None)
    if name is None or case.judge or case.expected[name].dtype.kind == "U":
        return ""
    got, expected = np.atleast_2d(verdict.outputs[name]), np.atleast_2d(case.expected[name])
    wrong = wrong_entries(got, expected, case.tolerance)
    if wrong.all():
        return ""

    def cell(index: tuple[int, ...]) -> str:
        style = f"width:12px;height:12px;margin:1px;background-color:{RED if wrong[index] else '#b9dfc0'}"
        values = f"{got[index]:.6g}, expected {expected[index]:.6g}"
        return f'<span title="{values}" style="display:inline-block;{style}"></span>'

    panels = []
    indices = sorted(np.ndindex(wrong.shape[:-2]), key=lambda index: not wrong[index].any())
    for lead in sorted(indices[:MOST_PANELS]):
        columns = range(min(wrong.shape[-1], MOST_COLUMNS))
        rows = ["".join(cell((*lead, i, j)) for j in columns) for i in range(min(wrong.shape[-2], MOST_ROWS))]
        label = escape(f"{name}[{', '.join(map(str, lead))}]" if lead else name)
        grid = "".join(f'<div style="line-height:0">{row}</div>' for row in rows)
        panels.append(
            f'<div style="display:inline-block;margin:0 14px 6px 0"><small>{label}</small>{grid}</div>'
        )
    caption = f"Where {escape(name)} is wrong, in red. Point at an entry to see its value."
    return f"<div>{caption}</div><div>{''.join(panels)}</div>"
