"""The `cs231n` command. Each subcommand imports its work late, so that `--help` is quick."""

from autograder.checker.commands import run, student_app

from . import collect, course, export, feedback, grade, gradescope, report

app = student_app("Release, check and grade the assignments. Course commands run in the course folder.")
app.command()(course.init)
app.command()(course.release)
app.command()(collect.collect)
app.command()(grade.grade)
app.command()(export.export)
app.command()(feedback.feedback)
app.command()(report.report)
app.command()(gradescope.gradescope)
app.command()(course.start)
app.command()(course.demo)


def main() -> None:
    run(app, "cs231n")
