"""A course folder: nbgrader's layout, with `course.toml` and `private/`."""

from .folder import Course

__all__ = ["Course"]
