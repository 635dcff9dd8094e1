"""The solved library and its declarations: in the checkout, the package or a course's `private/`."""

import sys
import traceback
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from autograder.checker.commands import shipped
from autograder.checker.errors import UserError
from autograder.checker.job import LIBRARY
from autograder.checker.mounting import Mount, digest, module_path, read_sources
from autograder.checker.suite import Spec

from .declare import Exercise, ModelExercise
from .regions import Region, find_regions


def packaged() -> Path:
    """The folder that holds `cs231n_lib/`, `exercises/`, `assignments/` and `datasets/` as we ship them."""
    return shipped(LIBRARY).parent


@dataclass(frozen=True)
class Topic:
    """One declaration module, such as "assignment1/knn"."""

    name: str
    notebook: str
    exercises: list[Exercise | ModelExercise]

    def spec(self, exercise: Exercise | ModelExercise) -> Spec:
        common = (exercise.id, self.name.partition("/")[0], self.notebook, float(exercise.points))
        if isinstance(exercise, ModelExercise):
            thresholds = {data: list(pair) for data, pair in exercise.thresholds.items()}
            model: dict[str, Any] = {
                "name": exercise.name,
                "kinds": list(exercise.kinds),
                "metric": exercise.metric,
            }
            model["features"] = exercise.features
            return Spec(*common, model=model | {"thresholds": thresholds})
        return Spec(
            *common,
            exercise.target,
            list(exercise.calls),
            exercise.cache_from,
            exercise.version_of,
            list(exercise.barred),
            list(exercise.may_change),
            list(exercise.loose_axes),
        )


class Materials:
    """Reads each file once: make a new one to see edits."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.library = read_sources(root / LIBRARY)
        self.declarations = read_sources(root / "exercises")
        self.harness = read_sources(root / "exercises" / "harness")

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            {LIBRARY: digest(self.library).encode(), "exercises": digest(self.declarations).encode()}
        )

    def topic_names(self, prefix: str = "") -> list[str]:
        names = [path[:-3] for path in self.declarations if path.startswith("assignment")]
        declaring = [name for name in names if b"\nEXERCISES" in self.declarations[f"{name}.py"]]
        return [name for name in declaring if not prefix or prefix in (name, name.partition("/")[0])]

    def topics(self, prefix: str = "") -> list[Topic]:
        """Import the declarations of one topic, one assignment or all, from these files and no others."""
        mount = Mount("exercises", self.declarations, str(self.root / "exercises"))
        outside = {
            name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] == "exercises"
        }
        sys.meta_path.insert(0, mount)
        try:
            return [self.topic(name) for name in self.topic_names(prefix)]
        finally:
            sys.meta_path.remove(mount)
            for name in [name for name in sys.modules if name.split(".")[0] == "exercises"]:
                del sys.modules[name]
            sys.modules.update(outside)

    def topic(self, name: str) -> Topic:
        try:
            module = import_module(f"exercises.{name.replace('/', '.')}")
            return Topic(name, module.NOTEBOOK, list(module.EXERCISES))
        except Exception as error:
            raise UserError(f"exercises/{name}.py cannot be loaded: {located(error)}") from error

    def regions(self, target: str) -> tuple[str, list[Region]]:
        """The file of an exercise's target, and the solution regions in that function."""
        module, function = target.split(":")
        path = module_path(self.library, module)
        regions = find_regions(self.library[path], f"{LIBRARY}/{path}") if path else []
        if path is None or not (own := [region for region in regions if region.function == function]):
            raise UserError(f"{LIBRARY} has no solution region for {target}.")
        return path, own


def located(error: Exception) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "exercises" in frame.filename]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{where}"
