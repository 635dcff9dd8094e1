"""The sheets that each LMS gives, and work to hand in. As in `download`, student k has the id 100 + k."""

import csv
import io
import json

from tests.grading.conftest import A
from tests.intake.kit import zipped

LIBRARY = ["warmup.py", "cross_validation.py", "classifiers/k_nearest_neighbor.py"]
KNN = f"cs231n_lib/{LIBRARY[-1]}"
CANVAS, BLACKBOARD = "Assignment 1 (501)", "Assignment 1 [Total Pts: {:g} Score] |6601"


def sheet(lms, students, most):
    numbered = list(enumerate(students, 100))
    if lms == "canvas":
        headings = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (500)", CANVAS]
        return [
            [*headings, "Assignment 10 (502)", "Current Score"],
            ["", "", "", "", "", "Manual Posting", "", "", ""],
            ["    Points Possible", "", "", "", "", "5.00", f"{most:.2f}", "9.00", "(read only)"],
            *([s, str(k), f"00{k}", f"{s}.login", "Section A", "4.00", "", "", "80.00"] for k, s in numbered),
        ]
    if lms == "moodle":
        headings = ["Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum Grade"]
        rest = ["Yes", "Tuesday, 16 April 2030, 12:00 PM", "-", ""]
        return [
            [*headings, "Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
            + ["Feedback comments"],
            *(
                [f"Participant {k}", s, f"{s}@example.org", "Submitted", "", "", f"{most:.2f}", *rest]
                for k, s in numbered
            ),
        ]
    headings = ["Last Name", "First Name", "Username", "Student ID", "Availability"]
    return [
        [*headings, "Total [Total Pts: up to 23 Score] |6600", BLACKBOARD.format(most)],
        *([s, "", s, f"00{k}", "Yes", "4.00", ""] for k, s in numbered),
    ]


def save(room, rows, name="sheet.csv", **options):
    with (room.root / name).open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **options).writerows(rows)
    return name


def export(room, lms, rows=None, *options, **saving):
    """The rows that `export` writes, and what it says."""
    given = ["--sheet", save(room, rows, **saving)] if rows else []
    result = room.cs231n("export", A, "--format", lms, *given, *options)
    return list(csv.reader(io.StringIO(result.stdout))), result.stderr


def work(room, folder="private", answered=False):
    """Code that is right, or else as released. Questions that are left blank need no marking."""
    files = {
        f"cs231n_lib/{path}": (room.root / folder / "cs231n_lib" / path).read_bytes() for path in LIBRARY
    }
    knn = room.answered() if answered else room.released()
    return files | {"1_knn.ipynb": json.dumps(knn).encode()}


def collect(room, files, *options):
    (room.root / "download.zip").write_bytes(zipped(files))
    return room.cs231n("collect", A, "download.zip", *options)
