"""Reads the cells of a submitted notebook, trusting nothing about its shape."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

MAX_BYTES = 64_000_000
MAX_CONTAINERS = 2_000_000  # parsed, each list or object takes far more memory than its two brackets
MAX_CELLS = 2000
MAX_BAD_CELLS = 50
CELL_START = re.compile(r'\{\s*"(?:cell_type|attachments|id|metadata|source|execution_count)"\s*:')
DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Cell:
    kind: str  # "code" or "markdown"
    source: str
    id: str = ""
    grade_id: str = ""
    outputs: list[Any] = field(default_factory=list)  # unchecked
    attachments: list[Any] = field(default_factory=list)  # unchecked


def text_of(value: Any) -> str:
    """Return a notebook's string or list of lines as one string."""
    if isinstance(value, list):
        return "".join(line for line in value if isinstance(line, str))
    return value if isinstance(value, str) else ""


def valid_text(text: str) -> str:
    """Replace the lone surrogates that JSON and file names can hold and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode("utf-8")


def member(value: Any, key: str, kind: type) -> Any:
    """Return `value[key]` if it is there and of this kind, and otherwise an empty one."""
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, kind) else kind()


def read_cells(data: bytes) -> tuple[list[Cell], bool]:
    """Return the cells that can be read, and whether that is all of them."""
    text = data.decode(json.detect_encoding(data), "replace")
    if len(text) > MAX_CONTAINERS and text.count("[") + text.count("{") > MAX_CONTAINERS:
        return [], False
    try:
        found = member(DECODER.decode(text), "cells", list)
    except (ValueError, RecursionError):
        found = []
    whole = 0 < len(found) <= MAX_CELLS
    cells = (found or _salvage(text))[:MAX_CELLS]
    return [_cell(cell) for cell in cells if isinstance(cell, dict)], whole


def _salvage(text: str) -> list[Any]:
    """Pick the intact cells out of a file that was cut short, badly merged or edited by hand."""
    cells: list[Any] = []
    position = failures = 0
    while (
        failures < MAX_BAD_CELLS and len(cells) < MAX_CELLS and (start := CELL_START.search(text, position))
    ):
        position = start.end()
        try:
            value, end = DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            value = {}
        if "cell_type" in value:
            cells.append(value)
            position = end
        else:
            failures += 1
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    metadata = member(cell, "metadata", dict)
    return Cell(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        source=valid_text(text_of(cell.get("source", cell.get("input")))).replace("\r\n", "\n"),
        id=member(cell, "id", str) or member(metadata, "id", str),
        grade_id=member(member(metadata, "nbgrader", dict), "grade_id", str),
        outputs=member(cell, "outputs", list),
        attachments=list(member(cell, "attachments", dict).values()),
    )
