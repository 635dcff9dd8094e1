"""Writes `submitted/STUDENT/ASSIGNMENT/`. What was there before is moved aside, never deleted."""

import shutil
from itertools import count
from pathlib import Path

from autograder.intake.record import folder


class Store:
    def __init__(self, course: Path, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.home = folder(course, assignment)

    def submission(self, student: str) -> Path:
        return self.course / "submitted" / student / self.assignment

    def listing(self, student: str) -> set[str]:
        root = self.submission(student)
        return {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}

    def put(self, student: str, files: dict[str, bytes]) -> str | None:
        """Return where the earlier work went, if there was any and it differed."""
        target = self.submission(student)
        if self.listing(student) == set(files) and all((target / p).read_bytes() == files[p] for p in files):
            return None
        # Written beside and then renamed, so that a crash or a full disk leaves no half of a submission.
        draft = self.home / "draft"
        if draft.exists():
            shutil.rmtree(draft)
        for path, data in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(data)
        earlier = self.set_aside(student)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, target)
        return earlier

    def set_aside(self, student: str) -> str | None:
        if not self.submission(student).exists():
            return None
        places = (self.home / "earlier" / student / str(number) for number in count(1))
        place = next(place for place in places if not place.exists())
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(self.submission(student), place)
        return place.relative_to(self.course).as_posix()
