"""What `collect` learnt about each student: `collected/ASSIGNMENT/record.json` in the course folder.

It lies outside `submitted/`, so that nothing a student hands in can pass for it.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from autograder.checker.errors import UserError

FORMAT = 1
Lms = Literal["canvas", "moodle", "blackboard", "gradescope", "exchange", "folder"]
Status = Literal["collected", "missing", "ambiguous", "refused"]


@dataclass(frozen=True)
class Entry:
    """One student. All of its text but `student` came from users, and must be escaped where it is shown."""

    student: str  # the folder in submitted/
    status: Status  # of the latest upload: unless "collected", submitted/ holds earlier work or none
    name: str = ""
    email: str = ""
    group: str = ""
    lms: Lms | None = None
    # Canvas's user id, Moodle's participant id, Blackboard's user name, Gradescope's student id or email.
    # For a member of a group who did not upload, it is the roster's `lms_id`, which may be empty.
    lms_id: str = ""
    uploaded_by: str = ""  # the member whose upload a group shares
    files: list[str] = field(default_factory=list)  # the upload's paths in the download, LMS prefixes and all
    submitted_at: str | None = None  # ISO 8601 with an offset; None if unknown
    marked_late: bool = False  # Canvas says that work is late without saying when it came
    repairs: list[str] = field(
        default_factory=list
    )  # sentences: what was changed to fit the release's layout
    problems: list[str] = field(default_factory=list)  # sentences: what a person must look at
    digest: str = ""  # of the files that were put in submitted/
    seen: list[str] = field(default_factory=list)  # digests of the work that it replaced


@dataclass(frozen=True)
class Record:
    students: dict[str, Entry] = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)  # sentences on uploads that were given to nobody


def folder(course: Path, assignment: str) -> Path:
    return course / "collected" / assignment


def read_record(course: Path, assignment: str) -> Record:
    """Return the record, which is empty if `collect` has not run for this assignment."""
    path = folder(course, assignment) / "record.json"
    if not path.exists():
        return Record()
    try:
        data = json.loads(path.read_text(encoding="utf-8"))
        if data["format"] != FORMAT:
            raise UserError(f"{path} has format {data['format']}, and this version reads {FORMAT}. Upgrade.")
        return Record({entry["student"]: Entry(**entry) for entry in data["students"]}, data["unmatched"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged ({error}). Move it away and collect again.") from error


def write_record(course: Path, assignment: str, record: Record) -> None:
    students = [asdict(record.students[student]) for student in sorted(record.students)]
    data = {"format": FORMAT, "students": students, "unmatched": record.unmatched}
    draft = folder(course, assignment) / "record.json.new"
    draft.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")
    draft.replace(draft.with_suffix(""))
