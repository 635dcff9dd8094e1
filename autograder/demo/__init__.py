"""A generated class, to try grading on."""

from .students import make_class, solved_folder

__all__ = ["make_class", "solved_folder"]
