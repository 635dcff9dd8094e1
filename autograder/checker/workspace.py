"""A folder with a library to check: a student's, the checkout, or a course's `private/`."""

import os
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from . import manifest
from .engine import Checked, Engine
from .errors import UserError
from .exceptions import Listing
from .job import LIBRARY
from .manifest import Manifest
from .models import Evaluator, model_file, not_saved
from .mounting import read_sources
from .runner import Runner
from .suite import Spec, Suite


@dataclass(frozen=True)
class Workspace:
    root: Path
    checks: Path  # the folder with `harness/` and `references/`
    manifest: Manifest | None = None
    course_data: str | None = None

    @classmethod
    def open(cls, folder: Path, fallback_checks: Path | None = None) -> "Workspace":
        """A release is never looked past, so a library that is missing from it stays missing."""
        if not folder.is_dir():
            raise UserError(f"There is no folder {folder}.")
        folder = folder.resolve()
        if (folder / manifest.NAME).is_file():
            return cls(folder, folder / "exercises", Manifest.load(folder))
        if (folder / LIBRARY).is_dir():
            own = folder / "exercises"
            return cls(
                folder, own if (own / "references").is_dir() or not fallback_checks else fallback_checks
            )
        above = folder.parent.parent
        if folder.parent.name == "source" and (above / "private" / LIBRARY).is_dir():
            private = above / "private"
            return cls(private, private / "exercises", course_data=course_data(above / "course.toml"))
        if (
            folder.parent.name == "assignments"
            and (above / LIBRARY).is_dir()
            and (above / "exercises").is_dir()
        ):
            return cls(above, above / "exercises")
        raise UserError(
            f"{folder} is not an assignment folder: it has no {LIBRARY}/. Go to the one that has."
        )

    @property
    def data(self) -> str:
        chosen = (
            os.environ.get("CS231N_DATASET") or self.course_data or (self.manifest and self.manifest.data)
        )
        record = self.root / "datasets" / "choice.txt"
        if not chosen and not record.is_file():
            raise UserError(f"{record} is missing, so it is not known which data the models are for.")
        if (chosen := str(chosen or record.read_text(encoding="utf-8-sig")).strip().lower()) not in (
            "real",
            "shapes",
        ):
            raise UserError(
                f"The data must be 'real' or 'shapes', not {chosen!r}: see {record} and CS231N_DATASET."
            )
        return chosen

    def engine(self, runner: Runner) -> Engine:
        """An engine for the files as they are saved now."""
        given = self.manifest.library("given") if self.manifest else frozenset()
        suite = Suite.load(self.checks / "harness", self.checks / "references")
        return Engine(suite, Listing(read_sources(self.root / LIBRARY), given), runner)

    def own_ids(self, engine: Engine) -> list[str]:
        """The release's assignment; without a manifest, every assignment that has a file here."""
        if self.manifest:
            return self.manifest.exercises
        specs = engine.suite.specs.values()
        modules = {path[:-3].replace("/", ".") for path in engine.listing.sources}
        assignments = {spec.assignment for spec in specs if spec.target.partition(":")[0] in modules}
        if not assignments:
            raise UserError(f"{self.root / LIBRARY} holds none of the assignments' files.")
        return [spec.id for spec in specs if spec.assignment in assignments]

    def check(self, engine: Engine, ids: list[str]) -> list[Checked]:
        specs = [engine.suite.spec(id) for id in dict.fromkeys(ids)]
        engine.check([spec.id for spec in specs if not spec.model])
        changed = [
            f"{LIBRARY}/{path} is given code, and yours differs. Grading uses the original."
            for path in (self.manifest.altered(engine.listing.sources)[:3] if self.manifest else [])
        ]
        outcomes = [self.check_one(engine, spec) for spec in specs]
        return [replace(c, result=replace(c.result, warnings=c.result.warnings + changed)) for c in outcomes]

    def check_one(self, engine: Engine, spec: Spec) -> Checked:
        if not spec.model:
            return Checked(engine.advised(spec.id), engine.done[spec.id].verdicts)
        if not (path := self.root / model_file(spec)).is_file():
            return Checked(not_saved(spec))
        evaluator = Evaluator(engine.listing, engine.suite.harness, self.root, self.data, engine.runner)
        return Checked(
            evaluator.result(spec, evaluator.measure(spec, path, "val"), "val", engine.suite.targets)
        )


def course_data(path: Path) -> str | None:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"{path} cannot be read: {error}") from None
    return settings.get("data")
