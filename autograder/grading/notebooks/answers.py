"""Recovers the answer to one question from wherever the student left it."""

from dataclasses import dataclass

from autograder.grading.files import digest
from autograder.grading.notebooks.finding import Version
from autograder.grading.notebooks.matching import Template, Work, is_answer, squeeze
from autograder.grading.notebooks.outputs import Budget, shorten, split_pictures
from autograder.grading.notebooks.reading import Cell
from autograder.grading.record import Answer


@dataclass(frozen=True)
class Recovered:
    answer: Answer
    pictures: list[str]  # <img> tags
    cells: list[Cell]  # those that it was taken from
    note: str = ""


def recover(template: Template, index: int, versions: list[Version], budget: Budget) -> Recovered | None:
    """Return the answer in the released cell `index`, or None if no file has a trace of that cell."""
    for checkpoint in (False, True):
        traces = [
            (version, cells)
            for version in versions
            if version.checkpoint == checkpoint and (cells := _cells_of(template, index, version.work))
        ]
        found = _combine(template, index, traces, budget) if traces else None
        if found and found.answer.state == "answered":
            return found
        # An empty cell proves that there was no answer only if no newer or fuller file is damaged.
        if found and not checkpoint and all(version.whole or version.checkpoint for version in versions):
            return found
    return None


def _cells_of(template: Template, index: int, work: Work) -> list[Cell]:
    """Return the answer cell's copies, and the cells added between the question and whatever follows it."""
    given = template.cells[index]
    first = index - 1
    while first >= 0 and first not in work.copies and not is_answer(template.cells[first]):
        first -= 1
    if first >= 0 and is_answer(template.cells[first]):
        first += 1
    own = work.copies.get(index, [])
    before = [cell for slot in range(first, index) for cell in work.added.get(slot, [])]
    after = work.added.get(index, [])
    if given["cell_type"] == "code":
        return own or [cell for cell in before if cell.kind == "code"]
    nearby = [*before, *own, *after]
    written = [cell for cell in nearby if cell.kind == "markdown" or any(cell is copy for copy in own)]
    if any(_typed(cell.source, given["source"]) for cell in written):
        return written
    # An answer may have been typed into a new cell, which is a code cell by default.
    return written + [cell for cell in (*before, *after) if cell.kind == "code" and cell.source.strip()]


def _typed(text: str, placeholder: str) -> str:
    return text.replace(placeholder.strip(), "").strip()


def _combine(
    template: Template, index: int, traces: list[tuple[Version, list[Cell]]], budget: Budget
) -> Recovered:
    """Join all that was written, showing differing versions side by side rather than choosing one."""
    given = template.cells[index]
    is_code = given["cell_type"] == "code"
    texts: dict[str, str] = {}  # each distinct answer -> the first file that has it
    pictures: list[str] = []
    for version, cells in traces:
        parts = []
        for cell in cells:
            if is_code:
                parts.append(cell.source if squeeze(cell.source) != squeeze(given["source"]) else "")
                continue
            text, pasted = split_pictures(cell, budget)
            text = _typed(text, given["source"])
            parts.append(f"````\n{text}\n````" if text and cell.kind == "code" else text)
            pictures += pasted
        if joined := "\n\n".join(part for part in dict.fromkeys(parts) if part.strip()):
            texts.setdefault(joined, version.file)
    used = [cell for _, cells in traces for cell in cells]
    if not texts:
        return Recovered(Answer("blank"), [], used)

    note = ""
    if len(texts) > 1:
        label = "# In {}:\n{}" if is_code else "**In `{}`:**\n\n{}"
        full = "\n\n".join(label.format(file, text) for text, file in texts.items())
        note = f"differs between {' and '.join(texts.values())}; each version is shown"
    else:
        [(full, file)] = texts.items()
        if traces[0][0].checkpoint:
            note = f"was taken from Jupyter's backup, {file}, which may be older"
    text = shorten(full)
    if text != full:
        note = "is too long to show whole; the rest is in the submitted file"
    pictures = list(dict.fromkeys(pictures))
    return Recovered(
        Answer("answered", text, digest([full.split(), pictures]), is_code), pictures, used, note
    )
