"""The files that a submission should have, from the release, and how to know each under another name."""

import re
from dataclasses import dataclass

from autograder.checker.job import LIBRARY
from autograder.checker.manifest import Manifest, checksum
from autograder.checker.models import model_file
from autograder.checker.suite import Suite
from autograder.course import Course

# What browsers, Canvas, Jupyter, Colab and file managers add to the name of a copy.
COPY_MARKS = re.compile(r"^copy of |( ?\(\d{1,3}\)|-\d{1,3}| \d|[-_ ]{1,3}copy ?\d{0,3}){1,4}$")
CELL_IDS = re.compile(rb'"(?:grade_id|id)": ?"([\w-]{1,80})"')
DEFINITIONS = re.compile(rb"^(?:def|class) (\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Layout:
    assignment: str
    manifest: Manifest
    notebooks: dict[str, set[bytes]]  # name -> the ids of its cells
    editable: dict[str, set[bytes]]  # path within the library -> its functions and classes
    models: list[str]  # such as "models/svm.npz"

    @classmethod
    def of_release(cls, course: Course, assignment: str) -> "Layout":
        manifest, folder = course.manifest(assignment), course.release_dir(assignment)
        specs = Suite.load(folder / "exercises/harness", folder / "exercises/references").specs.values()
        library = sorted(manifest.library("editable"))
        return cls(
            assignment,
            manifest,
            {name: set(CELL_IDS.findall((folder / name).read_bytes())) for name in manifest.notebooks},
            {path: set(DEFINITIONS.findall((folder / LIBRARY / path).read_bytes())) for path in library},
            [model_file(spec) for spec in specs if spec.model and spec.assignment == assignment],
        )

    def is_untouched(self, path: str, data: bytes) -> bool:
        return path in self.manifest.files and self.manifest.files[path].sha256 == checksum(data)

    def notebook_for(self, name: str, data: bytes) -> str | None:
        """Go by the cells' ids, which survive damage to the JSON, or by the name if too few are left."""
        ids = set(CELL_IDS.findall(data))
        shares = {notebook: len(ids & own) / max(1, len(own)) for notebook, own in self.notebooks.items()}
        named = next((notebook for notebook in shares if plain_name(notebook) == plain_name(name)), None)
        likest = max(shares, key=lambda notebook: (shares[notebook], notebook == named), default=None)
        return likest if likest and shares[likest] >= 0.25 else named

    def module_for(self, name: str, data: bytes) -> str | None:
        """The editable file that a stray one is: it must share a definition, and so cannot be a namesake."""
        names = set(DEFINITIONS.findall(data))
        sharing = [path for path, own in self.editable.items() if names & own]
        found = [path for path in sharing if plain_name(path) == plain_name(name)]
        found = found or [path for path in sharing if names == self.editable[path]]
        return found[0] if len(found) == 1 else None

    def model_for(self, name: str) -> str | None:
        return next((model for model in self.models if plain_name(model) == plain_name(name)), None)


def plain_name(path: str) -> str:
    """Turn `Copy of 1_KNN (2).ipynb.json` into `1_knn`."""
    return COPY_MARKS.sub("", path.rpartition("/")[2].lower().partition(".")[0])
