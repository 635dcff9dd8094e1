"""The library under test, as a driver sees it inside a worker."""

import builtins
import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import reduce, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .job import LIBRARY, Job, Task
from .mounting import Mount

# These only show things, so leaving them in a solution does no harm.
DECORATIVE = {"matplotlib", "tqdm", "IPython", "seaborn"}


class WrongReturn(Exception):
    """A function did not return the values that its docstring lists. The arguments are their names."""


class Unavailable(Exception):
    """Checked code used a module that it may not use."""


class Code:
    """Finds functions by exercise id, importing no more of the library than they need."""

    def __init__(self, id: str, targets: dict[str, str], forward: str | None = None) -> None:
        self._id, self._targets, self._forward = id, targets, forward
        self.name = targets.get(id, "").replace(":", ".").rpartition(".")[2]

    def module(self, name: str) -> Any:
        return import_module(f"{LIBRARY}.{name}")

    def _find(self, target: str) -> Any:
        module, name = target.split(":")
        return reduce(getattr, name.split("."), self.module(module))

    def __getitem__(self, id: str) -> Any:
        return self._find(self._targets[id])

    @property
    def target(self) -> Any:
        return self[self._id]

    @property
    def owner(self) -> Any:
        """The class of the method under test."""
        return self._find(self._targets[self._id].rpartition(".")[0])

    @property
    def forward(self) -> Any:
        return self[str(self._forward)]

    @staticmethod
    def unpack(value: Any, *names: str) -> dict[str, Any]:
        """Name the parts of a returned tuple. With one name, the value is returned bare."""
        if len(names) == 1:
            return {names[0]: value}
        if not isinstance(value, tuple | list) or len(value) != len(names):
            raise WrongReturn(*names)
        return dict(zip(names, value, strict=True))


class StandIn(ModuleType):
    """Takes the place of a module that checked code may import, but not compute with."""

    def __init__(self, name: str, refusal: str | None, items: Any = None) -> None:
        super().__init__(name)
        self._refusal, self._items = refusal, items

    def __getattr__(self, name: str) -> "StandIn":
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(name, self._refusal)

    def __call__(self, *arguments: Any, **keywords: Any) -> "StandIn":
        if self._refusal:
            raise Unavailable(self._refusal)
        items = range(*arguments) if self.__name__ == "trange" else next(iter(arguments), None)
        return StandIn("result", None, items if self.__name__ in ("tqdm", "trange") else None)

    def __iter__(self) -> Iterator[Any]:
        # A progress bar yields what it wraps; the pair is for `figure, axes = plt.subplots()`.
        return iter((self, self) if self._items is None else self._items)

    def __getitem__(self, index: Any) -> "StandIn":
        return self

    def __enter__(self) -> "StandIn":
        return self

    def __exit__(self, *exception: Any) -> None:
        return None


class Library(Mount):
    """Mounts a job's library for one task, and notes which watched exercises get called.

    Checked code sees the standard library and NumPy, whatever else is installed, so that what passes on a
    student's machine passes in grading.
    """

    def __init__(self, job: Job, task: Task) -> None:
        super().__init__(
            LIBRARY, job.sources | task.overlay, f"{job.folder}/{LIBRARY}" if job.folder else LIBRARY
        )
        self.job, self.task = job, task
        self.used: set[str] = set()
        self.builtins = {**vars(builtins), "print": ignore, "breakpoint": ignore}
        if job.folder is None:
            self.builtins["__import__"] = self.restricted_import

    def restricted_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top, dot, rest = name.partition(".")
        if not level and top in self.job.aliases:
            # Modules that a job supplies beside the library, such as `past`, lie inside it.
            supplied = any(path.startswith(f"{top}/") for path in self.sources)
            package = f"{LIBRARY}.{top}" if supplied else LIBRARY
            module = __import__(package + dot + rest, globals, locals, fromlist)
            return module if fromlist else sys.modules[package]
        if level or top in (LIBRARY, "numpy"):
            return __import__(name, globals, locals, fromlist, level)
        refusal = None if top in DECORATIVE else f"{top} is not available to checked code: use NumPy"
        stand_in = StandIn(name, refusal)
        if top in sys.stdlib_module_names:
            # Editors add lines such as `from turtle import forward` and `from re import T`. Not every Python
            # has that module or that name, and confined code may not read all of them.
            with contextlib.suppress(ImportError, PermissionError):
                module = __import__(name, globals, locals, fromlist)
                if all(wanted == "*" or hasattr(module, wanted) for wanted in fromlist or ()):
                    return module
                vars(stand_in).update(vars(module))
        return stand_in

    def is_barred(self, name: str) -> bool:
        return any(f"{name}.".startswith(f"{LIBRARY}.{barred}.") for barred in self.task.barred)

    def refusal(self, name: str) -> str:
        return f"{self.task.id} may not call {name}: write the computation yourself"

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if self.is_barred(name):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return super().find_spec(name, path, target)

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        if self.is_barred(spec.name):
            return StandIn(spec.name, self.refusal(spec.name))
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__dict__["__builtins__"] = self.builtins
        super().exec_module(module)
        for id in self.task.watched + self.task.barred:
            home, name = self.job.targets.get(id, ":").split(":")
            if module.__name__ == f"{LIBRARY}.{home}":
                *path, attribute = name.split(".")
                owner = reduce(lambda parent, part: getattr(parent, part, None), path, module)  # type: ignore[arg-type,return-value]
                function = getattr(owner, "__dict__", {}).get(attribute)
                if callable(function) and not isinstance(function, staticmethod):
                    setattr(owner, attribute, self.watch(id, function))

    def watch(self, id: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def watched(*arguments: Any, **keywords: Any) -> Any:
            if id in self.task.barred:
                raise Unavailable(self.refusal(id))
            self.used.add(id)
            return function(*arguments, **keywords)

        return watched


def ignore(*arguments: Any, **keywords: Any) -> None:
    """Stands in for `print`: formatting a flood of arrays would use up the time limit."""
