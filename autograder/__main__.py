"""The student's command line: `python -m autograder`."""

from .checker.commands import run, student_app

run(student_app("Check your work, fetch data, and pack your submission."), "python -m autograder")
