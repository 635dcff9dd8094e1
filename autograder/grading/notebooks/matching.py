"""Pairs the cells of a submitted notebook with those of the released one."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from difflib import get_close_matches

from autograder.grading.notebooks.reading import Cell
from autograder.grading.outline import Json

OPENING = 60  # characters by which an edited cell is still known


@dataclass(frozen=True)
class Work:
    """One file's cells, under the index of the released cell that each belongs to."""

    copies: dict[int, list[Cell]]  # the student's versions of that cell: one, unless it was duplicated
    added: dict[int, list[Cell]]  # the student's own cells that follow it; -1 is the top of the notebook


def is_answer(cell: Json) -> bool:
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


def squeeze(text: str) -> str:
    return " ".join(text[:100_000].split())


class Template:
    """A released notebook, indexed by all that can identify one of its cells."""

    def __init__(self, cells: list[Json]):
        self.cells = cells
        given = [squeeze(cell["source"]) if not is_answer(cell) else "" for cell in cells]
        self._grade_ids = _index([cell["metadata"].get("nbgrader", {}).get("grade_id", "") for cell in cells])
        self._sources = _index(given)
        self._ids = _index([cell.get("id", "") for cell in cells])
        self._openings = _index([source[:OPENING] for source in given])

    def place(self, cell: Cell) -> int | None:
        """Return the index of the released cell that this is a version of."""
        if cell.grade_id in self._grade_ids:
            return self._grade_ids[cell.grade_id]
        # Text comes before ids, which a corrected release may have given to other cells.
        source = squeeze(cell.source)
        return self._sources.get(source, self._openings.get(source[:OPENING], self._ids.get(cell.id)))

    def likeness(self, cells: list[Cell]) -> float:
        """Return the share of the released cells that are among these."""
        return len({self.place(cell) for cell in cells} - {None}) / max(1, len(self.cells))

    def match(self, cells: list[Cell]) -> Work:
        copies: dict[int, list[Cell]] = defaultdict(list)
        added: dict[int, list[Cell]] = defaultdict(list)
        last = -1
        for cell in cells:
            index = self.place(cell)
            if index is None or (index in copies and self._is_reused(index, cell)):
                if not self._repeats_given_cell(last, cell, copies):
                    added[last].append(cell)
                continue
            copies[index].append(cell)
            last = index
            if extra := self._typed_into_given_text(index, cell):
                added[index].append(replace(cell, source=extra))
        return Work(dict(copies), dict(added))

    def _is_reused(self, index: int, cell: Cell) -> bool:
        """Tell whether a second copy of a given cell has been filled with something else."""
        given = self.cells[index]
        return not is_answer(given) and squeeze(cell.source) != squeeze(given["source"])

    def _repeats_given_cell(self, last: int, cell: Cell, copies: dict[int, list[Cell]]) -> bool:
        """Place a cell whose text stands several times in the release, if it is the next one due."""
        due = last + 1
        while due in copies:
            due += 1
        if due >= len(self.cells) or is_answer(self.cells[due]) or self._is_reused(due, cell):
            return False
        copies[due].append(cell)
        return True

    def _typed_into_given_text(self, index: int, cell: Cell) -> str:
        """Return what was added to the text around an answer: editors other than Jupyter lock no cell."""
        given = self.cells[index]
        if given["cell_type"] != "markdown" or is_answer(given) or cell.source == given["source"]:
            return ""
        if not any(map(is_answer, self.cells[max(0, index - 1) : index + 2])):
            return ""
        known = {squeeze(line) for line in given["source"].splitlines()} - {""}
        lines = cell.source.replace(given["source"], "").splitlines()
        # A line much like one that is missing is that line before a correction to the release.
        missing = [line for line in known if line not in squeeze(cell.source)] if len(lines) < 100 else []
        new = [line for line in lines if squeeze(line) not in known]
        return "\n".join(
            line for line in new if not get_close_matches(squeeze(line), missing, 1, 0.8)
        ).strip()


def _index(keys: list[str]) -> dict[str, int]:
    counts = Counter(keys)
    return {key: index for index, key in enumerate(keys) if key and counts[key] == 1}
