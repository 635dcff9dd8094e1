"""Scores one submission on a course's hidden cases."""

from .kit import Kit, Submission, prepare, read_submission
from .scorer import Scorer

__all__ = ["Kit", "Scorer", "Submission", "prepare", "read_submission"]
