"""Releases an assignment through nbgrader's own converter."""

import logging
import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.checker.errors import UserError
from autograder.checker.manifest import NAME
from autograder.course import Course
from autograder.course.create import create_course, require_empty

from .passes import PREPROCESSORS


class FirstCause(logging.Handler):
    """nbgrader logs the exception that stopped it, and raises one that says only that something failed."""

    cause: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.cause = self.cause or sys.exception()


def expose_scripts() -> None:
    """nbgrader runs `alembic` to make a gradebook, and must find it in an unactivated environment."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def release(course: Course, assignment: str, solve_earlier: bool = False, hidden: bool = True) -> Path:
    """Write `release/ASSIGNMENT/`. If that fails, the previous release stays."""
    course.require(assignment)
    destination = course.release_dir(assignment)
    if not solve_earlier and (destination / NAME).is_file() and course.manifest(assignment).solved:
        # Students who took this as a correction would get stubs in place of the code that they build on.
        raise UserError(
            f"release/{assignment} has earlier assignments solved. Give --solve-earlier again, "
            "or remove that folder to release without them."
        )
    expose_scripts()
    with tempfile.TemporaryDirectory(prefix=".release-", dir=course.root) as staging:
        config = Config()
        config.CourseDirectory.root = str(course.root)
        config.CourseDirectory.assignment_id = assignment
        config.CourseDirectory.release_directory = config.WriteBundle.release_directory = Path(staging).name
        config.GenerateAssignment.preprocessors = PREPROCESSORS
        config.AddChecks.solve_earlier, config.AddChecks.hidden = solve_earlier, hidden
        log = logging.Logger("release", logging.ERROR)
        log.addHandler(handler := FirstCause())
        try:
            GenerateAssignment(coursedir=CourseDirectory(config=config), config=config, log=log).start()
        except NbGraderException as error:
            cause = handler.cause or error
            if isinstance(cause, UserError):
                raise cause from None
            raise UserError(f"nbgrader could not release source/{assignment}: {cause}") from None
        destination.parent.mkdir(exist_ok=True)
        if destination.exists():
            destination.rename(Path(staging) / "previous")
        (Path(staging) / assignment).rename(destination)
    return destination


def start(assignment: str, folder: Path, data: str, solve_earlier: bool = False) -> None:
    """A student's folder for someone learning alone: the release of a course that is then thrown away."""
    require_empty(folder)
    with tempfile.TemporaryDirectory() as scratch:
        course = create_course(Path(scratch) / "course", data)
        shutil.copytree(release(course, assignment, solve_earlier, hidden=False), folder, dirs_exist_ok=True)
