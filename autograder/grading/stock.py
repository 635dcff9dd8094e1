"""Lets nbgrader's own commands and formgrader's buttons work on a course, through our engine."""

from html import escape
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbconvert.preprocessors import CSSHTMLHeaderPreprocessor
from nbgrader.api import Gradebook
from nbgrader.converters.base import NbGraderException
from nbgrader.preprocessors import GetGrades, NbGraderPreprocessor
from traitlets import Bool
from traitlets.config import Config

from autograder.checker.errors import UserError
from autograder.grading.adjustment import CELL
from autograder.grading.files import RECEIPTS


def configure(c: Config) -> None:
    """Set up autograde, generate_feedback and formgrader. `nbgrader_config.py` calls this."""
    # Classes go by name, since formgrader shows its configuration as JSON.
    c.Autograde.exporter_class = f"{__name__}.ConfinedGrader"
    c.Autograde.sanitize_preprocessors = []
    c.Autograde.autograde_preprocessors = []
    c.GenerateFeedback.preprocessors = [GetGrades, ShowPenalty, CSSHTMLHeaderPreprocessor]
    c.HTMLExporter.preprocessors = [f"{__name__}.EscapeNames"]


class ConfinedGrader(NotebookExporter):
    """Takes the place of reading and executing a submitted notebook.

    At a student's first notebook it grades their whole submission as `cs231n grade` would, and it then hands
    nbgrader each notebook as it stands in `autograded/`.
    """

    sandbox = Bool(True, help="Confine submitted code. Turn it off only if you trust all of it.").tag(
        config=True
    )
    _graded: tuple[str, str] | None = None

    def from_filename(self, filename: str, resources: Any = None, **kwargs: Any) -> tuple[Any, Any]:
        from autograder.course import Course
        from autograder.grading.run import grade_assignment

        student, assignment, notebook = (
            resources["nbgrader"][key] for key in ("student", "assignment", "notebook")
        )
        # nbgrader converts in the course's root.
        course = Course.find()
        if self._graded != (student, assignment):
            force = bool(getattr(self.parent, "force", False))
            try:
                summary = grade_assignment(
                    course, assignment, students=[student], force=force, sandbox=self.sandbox, feedback=False
                )
            except UserError as error:
                raise NbGraderException(str(error)) from None
            if summary.failed:
                raise NbGraderException(f"The grader failed on {summary.failed[student]}")
            for line in [*map(str, summary.moves), *summary.flags.get(student, [])]:
                self.log.warning("%s", line)
            _remove_copies(course.root, student, assignment)
            self._graded = student, assignment
        path = Path(course.root, "autograded", student, assignment, f"{notebook}.ipynb")
        return path.read_text(encoding="utf-8"), {**resources, "output_extension": ".ipynb"}


def _remove_copies(root: Path, student: str, assignment: str) -> None:
    """nbgrader copies a student's other files through any link, and would pass them on to `feedback/`."""
    folder, source = root / "autograded" / student / assignment, root / "source" / assignment
    for path in list(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and str(name) not in RECEIPTS and not (source / name).exists():
            path.unlink()


class ShowPenalty(NbGraderPreprocessor):
    """Names the late penalty on nbgrader's own feedback page, whose total includes it already."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        where = resources["nbgrader"]
        with Gradebook(where["db_url"]) as gradebook:
            notebook = gradebook.find_submission_notebook(
                where["notebook"], where["assignment"], where["student"]
            )
            where["late_penalty"] = -sum(grade.score for grade in notebook.grades if grade.cell_id == CELL)
        return nb, resources


class EscapeNames(NbGraderPreprocessor):
    """Formgrader's page for a notebook puts the student's name into its HTML as it is."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        for key in ("student", "first_name", "last_name", "notebook_path"):
            if resources.get(key):
                resources[key] = escape(resources[key])
        return nb, resources
