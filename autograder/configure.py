"""Called by a course's `nbgrader_config.py`."""

from pathlib import Path

from traitlets.config import Config

from autograder.grading import stock
from autograder.release.passes import PREPROCESSORS
from autograder.release.run import expose_scripts


def configure(c: Config, config_file: str) -> None:
    expose_scripts()
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = root.name
    c.GenerateAssignment.preprocessors = PREPROCESSORS
    # `nbgrader validate` runs whole notebooks, and some cells train for minutes.
    c.Execute.timeout = 1800
    stock.configure(c)
