"""Runs submitted code where it can compute and do nothing else. See docs/confinement.md."""

from autograder.sandbox.launch import confined_runner
from autograder.sandbox.probing import probe

__all__ = ["confined_runner", "probe"]
