"""The `cs231n` command. Each subcommand imports its work late, so that `--help` is quick."""

from autograder.checker.commands import run, student_app

app = student_app("Release, check and grade the assignments. Course commands run in the course folder.")


def main() -> None:
    run(app, "cs231n")
