"""Where things are in a course folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.checker.manifest import NAME, Manifest

from .settings import Settings, load


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, folder: Path | None = None) -> "Course":
        start = (folder or Path.cwd()).resolve()
        for root in (start, *start.parents):
            if (root / "course.toml").is_file():
                return cls(root)
        raise UserError(
            f"{start} is not in a course folder. Go to one, or make one with `cs231n init COURSE`."
        )

    @cached_property
    def settings(self) -> Settings:
        return load(self.root / "course.toml")

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def db_url(self) -> str:
        return f"sqlite:///{self.root / 'gradebook.db'}"

    @property
    def seed(self) -> str:
        """The secret from which the hidden cases are drawn."""
        path = self.private / "seed"
        if not path.is_file() or not (seed := path.read_text(encoding="utf-8").strip()):
            raise UserError(f"{path} is missing or empty. Restore it, or write a long random string there.")
        return seed

    @property
    def assignments(self) -> list[str]:
        return sorted({path.parent.name for path in self.root.glob("source/*/*.ipynb")})

    def require(self, assignment: str) -> None:
        if assignment not in self.assignments:
            raise UserError(
                f"There is no assignment {assignment!r}. Choose among {', '.join(self.assignments)}."
            )

    def release_dir(self, assignment: str) -> Path:
        return self.root / "release" / assignment

    def manifest(self, assignment: str) -> Manifest:
        self.require(assignment)
        if not (self.release_dir(assignment) / NAME).is_file():
            raise UserError(f"{assignment} has not been released. Run `cs231n release {assignment}` first.")
        return Manifest.load(self.release_dir(assignment))
