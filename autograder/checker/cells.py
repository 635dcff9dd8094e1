"""Reads a student's own notebooks as plain JSON, since their folder has no nbgrader."""

import json
import re
from pathlib import Path
from typing import Any

from .errors import UserError

Cell = dict[str, Any]


def read_notebook(path: Path) -> dict[str, Any]:
    try:
        notebook = json.loads(path.read_bytes())
        if all(isinstance(marks(cell), dict) and isinstance(text(cell), str) for cell in notebook["cells"]):
            return notebook
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise UserError(f"{path.name} is damaged. Jupyter may have an earlier copy in .ipynb_checkpoints/.")


def marks(cell: Cell) -> dict[str, Any]:
    return cell.get("metadata", {}).get("nbgrader", {})


def text(cell: Cell) -> str:
    return "".join(cell["source"])


def checked_id(cell: Cell) -> str | None:
    """The exercise of a code cell that is just `check("ID")`."""
    call = re.fullmatch(r"""check\(\s*["']([^"']+)["']\s*\)""", text(cell).strip())
    return call[1] if call and cell["cell_type"] == "code" else None


def identity(cell: Cell) -> str | None:
    return marks(cell).get("grade_id") or cell.get("id")
