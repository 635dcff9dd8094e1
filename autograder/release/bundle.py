"""Everything in a release besides the notebooks, and the manifest that lists it all."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from jinja2 import Template

import autograder
from autograder.checker import manifest
from autograder.checker.cells import checked_id, read_notebook
from autograder.checker.job import LIBRARY
from autograder.checker.manifest import Entry, Manifest, checksum
from autograder.checker.mounting import read_sources
from autograder.checker.suite import Spec, Suite, repoint
from autograder.course import Course
from autograder.references.materials import Materials

from .checks import hidden_references, needed_topics, visible_references
from .ownership import File, file_lists, library_files, plain_files

STUDENT_FILES = Path(__file__).with_name("student")


@dataclass(frozen=True)
class Bundle:
    files: dict[str, File]
    specs: dict[str, Spec]  # the assignment's own exercises, at the points that the course gives them
    manifest: Manifest

    def manifest_with(self, notebooks: dict[str, bytes]) -> dict[str, bytes]:
        owner = self.manifest.assignment
        entries = {name: Entry("editable", owner, checksum(data)) for name, data in notebooks.items()}
        return {manifest.NAME: replace(self.manifest, files=entries | self.manifest.files).encode()}


def make_bundle(course: Course, assignment: str, solve_earlier: bool, hidden: bool) -> Bundle:
    materials = Materials(course.private)
    data, policy = course.settings.data, course.settings.policy(assignment)
    lists = file_lists(course.private)
    solved = [name for name in lists if name < assignment and solve_earlier]
    library = library_files(course.private, assignment, solved)

    def points(spec: Spec) -> float:
        left_out = {spec.id, spec.notebook} & set(policy.leave_out)
        return 0.0 if left_out else policy.points.get(spec.id, spec.points)

    topics = needed_topics(materials, assignment)
    references = {name: repoint(file, points) for name, file in visible_references(materials, topics).items()}
    if hidden:
        hidden_references(course, materials, assignment)
    (course.private / "datasets" / "choice.txt").write_text(f"{data}\n", encoding="utf-8")

    checker = read_sources(Path(autograder.__file__).parent)
    given = {
        f"autograder/{p}": d for p, d in checker.items() if p.startswith(("checker/", "__init__", "__main__"))
    }
    given |= {f"exercises/harness/{path}": source for path, source in materials.harness.items()}
    given |= {f"exercises/references/{path}": file for path, file in references.items()}
    given |= {f"datasets/{path}": file for path, file in plain_files(course.private / "datasets").items()}
    # With an older NumPy at home, a name that the grader's has dropped would pass there and fail in grading.
    numpy = f"numpy>={'.'.join(np.__version__.split('.')[:2])}\n"
    given["requirements.txt"] = (STUDENT_FILES / "requirements.txt").read_bytes() + numpy.encode()
    earlier = [name for name in lists if name < assignment and name not in solved]
    given["README.md"] = readme(assignment, lists[assignment], data, earlier).encode()

    files = {f"{LIBRARY}/{path}": file for path, file in library.items()}
    files |= {path: File(content, "given", assignment) for path, content in given.items()}
    entries = {path: Entry(file.role, file.owner, checksum(file.data)) for path, file in files.items()}
    specs = {id: spec for id, spec in Suite({}, references).specs.items() if spec.assignment == assignment}
    order = reading_order(course.root / "source" / assignment, specs)
    return Bundle(files, specs, Manifest(assignment, data, materials.fingerprint, entries, solved, order))


def reading_order(source: Path, specs: dict[str, Spec]) -> list[str]:
    cells = [cell for path in sorted(source.glob("*.ipynb")) for cell in read_notebook(path)["cells"]]
    checked = [checked_id(cell) for cell in cells]
    return sorted(specs, key=lambda id: [*checked, id].index(id))


def readme(assignment: str, table: dict, data: str, earlier: list[str]) -> str:
    template = Template(
        (STUDENT_FILES / "README.md").read_text(encoding="utf-8"),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return template.render(
        assignment=assignment,
        title=table["title"],
        fetch=table.get("fetch", []) if data == "real" else [],
        carry=[name for name in table.get("builds_on", []) if name in earlier],
    )
