"""Time a TA's commands on classes of two sizes: python -m benchmarks.scale [--students 300 3000]

Each class arrives as one Canvas download of complete submissions, with the figures of the executed notebooks.
"""

import argparse
import io
import shutil
import tempfile
import zipfile
from pathlib import Path

from autograder.course import Course
from autograder.course.create import create_course
from autograder.demo import make_class
from autograder.release.run import release
from benchmarks.commands import cs231n


def write_download(course: Course, assignment: str, count: int, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as download:
        for number, student in enumerate(make_class(course, assignment, ["right"], count), 10_000):
            folder, upload = course.root / "submitted" / student, io.BytesIO()
            with zipfile.ZipFile(upload, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for file in folder.rglob("*.*"):
                    archive.write(file, file.relative_to(folder))
            download.writestr(f"student_{number}_{number}_work.zip", upload.getvalue())
            shutil.rmtree(folder)


def measure(scratch: Path, assignment: str, count: int) -> None:
    course, download = create_course(scratch / "course", "shapes"), scratch / "submissions.zip"
    release(course, assignment)
    write_download(course, assignment, count, download)
    print(f"{assignment}, {count} submissions, in a download of {download.stat().st_size / 1e6:.0f} MB")
    for title, command, *options in [
        ("collect", "collect", str(download)),
        ("collect, unchanged", "collect", str(download)),
        ("grade", "grade"),
        ("grade, unchanged", "grade"),
        ("export", "export", "--format", "json"),
        ("report", "report"),
        ("release again", "release"),
    ]:
        timing = cs231n(course.root, command, assignment, *options)
        print(
            f"  {title:<20}{timing.seconds:7.1f} s{count / timing.seconds:7.1f} a second"
            f"{timing.megabytes:6.0f} MB",
            flush=True,
        )
    if (graded := len(list(course.root.glob(f"feedback/*/{assignment}/feedback.html")))) != count:
        raise SystemExit(f"Only {graded} submissions got feedback.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("assignment", nargs="?", default="assignment1")
    parser.add_argument("--students", type=int, nargs="+", default=[300, 3000])
    options = parser.parse_args()
    for count in options.students:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), options.assignment, count)


if __name__ == "__main__":
    main()
