"""The steps that `nbgrader generate_assignment` takes in our courses."""

import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, writes
from nbgrader import preprocessors as stock
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool, Unicode

from autograder.checker.cells import checked_id
from autograder.checker.errors import UserError
from autograder.course import Course
from autograder.references.regions import is_marker

from .bundle import Bundle, make_bundle
from .checks import write_files

Step = tuple[NotebookNode, dict[str, Any]]
MARKED = re.compile(rb"(?i:#\s*BEGIN[ _]SOL)|BEGIN SOLUTION")
# nbgrader runs submissions in the kernel that the gradebook names. Should our configuration be missing, this
# one stops it from running them unconfined and from recording what they claim.
NO_KERNEL = {
    "name": "restore-nbgrader_config.py-or-use-cs231n-grade",
    "display_name": "None",
    "language": "python",
}


class AddChecks(NbGraderPreprocessor):
    """Builds the library and checks of the release, and gives each check cell its declared points."""

    solve_earlier = Bool(False, help="Release the library of earlier assignments solved.").tag(config=True)
    hidden = Bool(True, help="Build the hidden cases now, so that their faults show before grading.").tag(
        config=True
    )

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.bundles: dict[str, Bundle] = {}

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        assignment, name = resources["nbgrader"]["assignment"], resources["nbgrader"]["notebook"]
        if assignment not in self.bundles:
            course = Course.find()
            refuse_strays(course.root / "source" / assignment)
            bundle = self.bundles[assignment] = make_bundle(
                course, assignment, self.solve_earlier, self.hidden
            )
            for spec in bundle.specs.values():
                if not (course.root / "source" / assignment / f"{spec.notebook}.ipynb").is_file():
                    raise UserError(f"{spec.id} needs source/{assignment}/{spec.notebook}.ipynb.")
        resources["bundle"] = bundle = self.bundles[assignment]
        waiting = {id: spec for id, spec in bundle.specs.items() if spec.notebook == name}
        where = f"source/{assignment}/{name}.ipynb"
        for cell in nb.cells:
            marks = cell.metadata.get("nbgrader", {})
            if (id := checked_id(cell)) in waiting:
                spec = waiting.pop(id)
                fixed = {"grade": True, "solution": False, "task": False, "locked": True, "schema_version": 3}
                cell.metadata["nbgrader"] = fixed | {
                    "grade_id": spec.id.replace(".", "-"),
                    "points": spec.points,
                }
            elif marks.get("grade") and not marks.get("solution"):
                raise UserError(
                    f'{where}: test cell {marks.get("grade_id")} must be just check("ID"), '
                    "once for each exercise that is declared for this notebook."
                )
        for id in waiting:
            raise UserError(f'{where} has no cell with check("{id}"). Add one.')
        return nb, resources


def refuse_strays(source: Path) -> None:
    """nbgrader copies every other file of `source/` to students, as it is."""
    notebooks = tuple(f"{path.stem}." for path in source.glob("*.ipynb"))
    for path in source.rglob("*"):
        parts = path.relative_to(source).parts
        if path.suffix == ".ipynb" or ".ipynb_checkpoints" in parts:
            continue
        export = path.name.startswith(notebooks)  # such as a PDF, in which no marker can be seen
        marked = path.is_file() and MARKED.search(path.read_bytes())
        if export or marked or parts[0] in ("cs231n_lib", "models", "private", "exercises", "autograder"):
            raise UserError(f"{path} would be released as it is. Solutions and models belong in private/.")


class Tidy(NbGraderPreprocessor):
    """Removes what only our own tests need, and refuses a solution that the steps before it missed."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        nb.metadata.pop("widgets", None)  # they hold outputs
        for number, cell in enumerate(nb.cells, 1):
            tags = [tag for tag in cell.metadata.pop("tags", []) if not tag.startswith("nbval")]
            cell.metadata.update({"tags": tags} if tags else {})
            if cell.metadata.get("nbgrader", {}).get("solution"):
                cell.pop("attachments", None)  # a picture in a model answer
            if "**Rubric.**" in cell.source or any(map(is_marker, cell.source.splitlines())):
                raise UserError(
                    f"Cell {number} of {resources['nbgrader']['notebook']}.ipynb would release a solution or "
                    "rubric. Put it between '### BEGIN SOLUTION' and '### END SOLUTION' in an answer cell."
                )
        return nb, resources


class SaveCells(stock.SaveCells):
    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        kernelspec, nb.metadata["kernelspec"] = nb.metadata.get("kernelspec", {}), NO_KERNEL
        nb, resources = super().preprocess(nb, resources)
        nb.metadata["kernelspec"] = kernelspec
        return nb, resources


class WriteBundle(NbGraderPreprocessor):
    """Writes the files around the notebooks, and a manifest that includes this notebook."""

    release_directory = Unicode("release").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        bundle: Bundle = resources.pop("bundle")
        folder = Path(self.release_directory) / resources["nbgrader"]["assignment"]
        notebooks = {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}
        notebooks[f"{resources['nbgrader']['notebook']}.ipynb"] = (writes(nb) + "\n").encode()
        write_files(folder, {path: file.data for path, file in bundle.files.items()})
        write_files(folder, bundle.manifest_with(dict(sorted(notebooks.items()))))
        return nb, resources


PREPROCESSORS = [
    AddChecks,
    stock.IncludeHeaderFooter,
    stock.LockCells,
    stock.ClearSolutions,
    stock.ClearOutput,
    stock.ClearHiddenTests,
    stock.ClearMarkScheme,
    Tidy,
    stock.CheckCellMetadata,
    stock.ComputeChecksums,
    SaveCells,
    WriteBundle,
]
