"""Names each feedback page so that the LMS, or nbgrader's exchange, hands it to its student."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.course import Course
from autograder.grading.feedback import render_feedback
from autograder.grading.files import write
from autograder.grading.final import final_grades
from autograder.grading.grades import FinalGrade
from autograder.intake.attempts import SECRET
from autograder.intake.downloads import PATTERNS
from autograder.intake.record import read_record
from autograder.returning.matching import Student, identify


class Unreachable(Exception):
    """The message says why this way of returning pages cannot reach a student."""


@dataclass(frozen=True)
class Bundle:
    format: str
    names: dict[str, FinalGrade]  # by the name of its page
    left_out: dict[str, str]  # student -> why

    def pages(self) -> Iterator[tuple[str, bytes]]:
        for name, grade in self.names.items():
            yield name, render_feedback(grade).encode("utf-8", "replace")


def plan_bundle(course: Course, assignment: str, format: str | None, unfinished: bool) -> Bundle:
    grades = final_grades(course, assignment)
    if not any(grade.graded for grade in grades):
        raise UserError(f"Nothing has been graded for {assignment}. Run `cs231n grade {assignment}` first.")
    format = format or _usual_source(course, assignment)
    notebooks = [Path(name).stem for name in course.manifest(assignment).notebooks]
    owners: dict[str, list[FinalGrade]] = {}
    left_out = {}
    for student in identify(course.root, assignment, format, grades):
        grade = student.grade
        try:
            if not grade.graded or (grade.unfinished and not unfinished):
                raise Unreachable(f"the grade is not final: {grade.unfinished[0]}")
            for name in _names(course, student, format, notebooks):
                owners.setdefault(name, []).append(grade)
        except Unreachable as reason:
            left_out[grade.student] = str(reason)
    # A page shows one student's marks and late days, so it goes only where nobody else would get it.
    for sharing in (grades for grades in owners.values() if len(grades) > 1):
        ids = [grade.student for grade in sharing]
        left_out |= dict.fromkeys(ids, f"{format} cannot tell {' and '.join(ids)} apart")
    names = {name: grade for name, (grade, *_) in owners.items() if grade.student not in left_out}
    return Bundle(format, names, left_out)


def _usual_source(course: Course, assignment: str) -> str:
    entries = read_record(course.root, assignment).students.values()
    sources = Counter(entry.lms for entry in entries if entry.lms in ("canvas", "moodle", "exchange"))
    return str(sources.most_common(1)[0][0]) if sources else "plain"


def _names(course: Course, student: Student, format: str, notebooks: list[str]) -> list[str]:
    grade, entry = student.grade, student.entry
    page = f"{grade.assignment}-feedback.html"
    if format == "canvas":
        # Canvas takes a file back under the ids of the student and of one file that they uploaded.
        for match in filter(None, map(PATTERNS["canvas"].fullmatch, entry.files)):
            if match["file"] and not entry.uploaded_by and (match["id"] or entry.lms_id) == entry.lms_id:
                return [match.string[: match.start("file")] + page]
        raise Unreachable("Canvas returns a page only beside a file that they uploaded themselves")
    if format == "moodle":
        if not student.number.isdigit():
            raise Unreachable("their participant number is unknown. Collect with the worksheet as --roster")
        name = " ".join(re.findall(r"[^\W_]+", grade.name)) or "Participant"
        return [f"{name[:60]}_{student.number}_assignsubmission_file_{page}"]
    if format == "exchange":
        from nbgrader.utils import notebook_hash

        path = course.root / "submitted" / grade.student / grade.assignment / SECRET
        secret = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
        if not secret or entry.uploaded_by:
            raise Unreachable("they did not hand it in through the exchange themselves")
        # `nbgrader fetch_feedback` looks for a page for each notebook that was handed in.
        return [
            f"{notebook_hash(secret=secret.decode(errors='replace'), notebook_id=n)}.html" for n in notebooks
        ]
    return [f"{grade.student}_{page}"]


def save(pages: Iterable[tuple[str, bytes]], path: Path) -> None:
    """Write a zip, or into a folder if the path has another ending."""
    if path.suffix.lower() == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in pages:
                archive.writestr(name, data)
        return write(path, buffer.getvalue())
    # As in nbgrader's exchange, others can open a page whose name they know, but cannot list the names.
    if not path.exists():
        path.mkdir(parents=True)
        path.chmod(0o711)
    for name, data in pages:
        write(path / name, data)
