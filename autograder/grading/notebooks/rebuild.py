"""Writes a released notebook again with a student's answers, figures and scores in it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

from autograder.checker.result import ExerciseResult
from autograder.grading.markup import to_html
from autograder.grading.notebooks.answers import Recovered, recover
from autograder.grading.notebooks.finding import Found, Version
from autograder.grading.notebooks.matching import Template, Work, is_answer
from autograder.grading.notebooks.outputs import Budget, clean_outputs, shorten, split_pictures, stream
from autograder.grading.notebooks.reading import Cell, valid_text
from autograder.grading.outline import Json, Outline
from autograder.grading.record import Answer, at_points

MAX_ADDED_CELLS = 200
LOST = "No answer could be recovered here. Look in the submitted files before giving a mark."


@dataclass(frozen=True)
class Rebuilt:
    data: bytes
    answers: dict[str, Answer]  # by grade_id
    notes: list[str]


def rebuild(
    outline: Outline, name: str, template: Template, found: Found, results: Mapping[str, ExerciseResult]
) -> Rebuilt:
    versions = found.versions.get(name, [])
    items = {item.cell: item for item in outline.items if item.notebook == name}
    budget = Budget()
    recovered = {
        index: recover(template, index, versions, budget)
        for index, cell in enumerate(template.cells)
        if is_answer(cell)
    }
    work = max(versions, key=_preference).work if versions else Work({}, {})
    used = {id(cell) for answer in recovered.values() if answer for cell in answer.cells}
    notes = _file_notes(name, versions, found.strays, asks=any(i.kind == "manual" for i in items.values()))
    # With no notebook in which an answer could be hiding, a missing answer is simply not given.
    absent = Answer("lost" if versions or found.strays else "blank")

    cells: list[Json] = []
    answers, lost, room = {}, [], MAX_ADDED_CELLS
    for index, given in enumerate([{}, *template.cells], start=-1):
        if given:
            cell = _copy(given, work.copies.get(index, []), budget)
            meta = cell["metadata"].get("nbgrader", {})
            item = items.get(meta.get("grade_id"))
            if item and item.kind != "unmarked":
                cell["metadata"] = cell["metadata"] | {"nbgrader": meta | {"points": item.points}}
            if item and item.kind == "check":
                cell["outputs"] = _report(at_points(results[item.id], item.points))
            elif item and index in recovered:
                answer = recovered[index] or Recovered(absent, [], [])
                answers[item.cell] = answer.answer
                _fill(cell, answer, budget)
                if answer.note:
                    notes.append(f"The answer to {item.id} {answer.note}.")
                if answer.answer.state == "lost" and item.kind == "manual":
                    lost.append(item.id)
            cells.append(cell)
        own = [cell for cell in work.added.get(index, []) if id(cell) not in used and cell.source.strip()]
        cells += [_added(cell, budget) for cell in own[: max(0, room)]]
        room -= len(own)
    if lost:
        notes.append(f"No answer to {', '.join(lost)} could be recovered from {name}.ipynb.")
    if room < 0:
        notes.append(f"Only the first {MAX_ADDED_CELLS} cells added to {name}.ipynb are shown.")
    if notes:
        cells.insert(0, _markdown("".join(f"<p>{escape(note)}</p>" for note in notes), "alert alert-warning"))
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"added-{number}")
    notebook = outline.notebooks[name] | {"cells": cells, "nbformat_minor": 5}
    return Rebuilt(json.dumps(notebook).encode(), answers, notes)


def _preference(version: Version) -> tuple[bool, bool, int]:
    """Rank the files that figures could come from."""
    outputs = sum(bool(cell.outputs) for cells in version.work.copies.values() for cell in cells)
    return bool(version.work.copies), not version.checkpoint, outputs


def _file_notes(name: str, versions: list[Version], strays: list[str], asks: bool) -> list[str]:
    current = [version for version in versions if not version.checkpoint]
    if not current:
        others = f" Notebooks that were not recognised: {', '.join(strays[:5])}." if strays else ""
        return [f"{name}.ipynb was not handed in.{others}"] if asks else []
    damaged = [version for version in current if not version.whole]
    return [
        f"{version.file} is damaged; the cells that could be read are shown."
        if version.work.copies
        else f"{version.file} could not be read: it is empty, damaged or too large."
        for version in damaged
    ]


def _copy(given: Json, copies: list[Cell], budget: Budget) -> Json:
    cell = dict(given)
    if cell["cell_type"] == "code":
        outputs = [] if is_answer(given) else next((copy.outputs for copy in copies if copy.outputs), [])
        cell |= {"outputs": clean_outputs(outputs, budget), "execution_count": None}
    return cell


def _fill(cell: Json, recovered: Recovered, budget: Budget) -> None:
    answer = recovered.answer
    if cell["cell_type"] == "code":
        cell["source"] = answer.text or cell["source"]
        cell["outputs"] = clean_outputs([out for own in recovered.cells for out in own.outputs], budget)
    elif answer.state == "answered":
        cell["source"] = _markdown(str(to_html(answer.text)) + "".join(recovered.pictures), "answer")[
            "source"
        ]
    elif answer.state == "lost":
        cell["source"] = _markdown(LOST, "alert alert-warning")["source"]


def _added(cell: Cell, budget: Budget) -> Json:
    if cell.kind == "code":
        outputs = clean_outputs(cell.outputs, budget)
        source = f"# Added by the student\n{shorten(cell.source)}"
        return {
            "cell_type": "code",
            "metadata": {},
            "source": source,
            "outputs": outputs,
            "execution_count": None,
        }
    text, pictures = split_pictures(cell, budget)
    return _markdown(
        f"<p><em>Added by the student</em></p>{to_html(shorten(text))}{''.join(pictures)}", "well"
    )


def _markdown(html: str, style: str) -> Json:
    """Wrap safe HTML as one line, which Markdown renderers pass on without reading anything into it."""
    line = html.replace("\r", "").replace("\n", "&#10;")
    return {"cell_type": "markdown", "metadata": {}, "source": f'<div class="{style}">{line}</div>'}


def _report(result: ExerciseResult) -> list[Json]:
    """Return what nbgrader expects of a test cell: some text, then the score as a bare float."""
    lines = [f"{result.id}: {result.status.replace('_', ' ')}", result.message]
    lines += [f"Hint: {result.hint}"] if result.hint else []
    lines += [f"Warning: {warning}" for warning in result.warnings]
    outputs = [stream(valid_text("".join(f"{line}\n" for line in lines if line)))]
    if result.status != "grader_error":
        data = {"text/plain": repr(float(result.score))}
        outputs.append(
            {"output_type": "execute_result", "execution_count": None, "data": data, "metadata": {}}
        )
    return outputs
