"""Checking, release and grading of the assignments. Notebooks use `check` and `failing_case`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .checker.notebook import check, failing_case, load_ipython_extension

__all__ = ["check", "failing_case", "load_ipython_extension"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the command line does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'autograder' has no attribute {name!r}")
    from .checker import notebook

    return getattr(notebook, name)
