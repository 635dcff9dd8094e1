"""Checking, release and grading of the assignments. Notebooks use `check` and `failing_case`."""

import sys
from typing import TYPE_CHECKING, Any

if sys.version_info < (3, 11):  # noqa: UP036 (a student's folder is not installed, so pip does not check this)
    sys.exit(f"This needs Python 3.11 or later, not {sys.version.split()[0]}. Make .venv with a newer one.")

if TYPE_CHECKING:
    from .checker.notebook import check, failing_case, load_ipython_extension

__all__ = ["check", "failing_case", "load_ipython_extension"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the command line does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'autograder' has no attribute {name!r}")
    from .checker import notebook

    return getattr(notebook, name)
