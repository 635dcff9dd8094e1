"""Imports a package from files held in memory.

A module that is missing from them is missing: the search never goes on to an installed copy.
"""

import hashlib
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .job import Address, Sources


def read_sources(folder: Path) -> Sources:
    """The Python files under `folder`, as they are saved now."""
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.py"))}
    return {name: path.read_bytes() for name, path in paths.items() if is_module(name) and path.is_file()}


def is_module(path: str) -> bool:
    """Whether `import` can reach this relative path. Checkpoints and "affine (1).py" are left out."""
    return path.endswith(".py") and all(part.isidentifier() for part in path[:-3].split("/"))


def module_path(sources: Sources, module: str) -> str | None:
    """The file of a dotted module name. As on disk, a package wins over a file of the same name."""
    stem = module.replace(".", "/")
    return next((path for path in (f"{stem}/__init__.py".lstrip("/"), f"{stem}.py") if path in sources), None)


def digest(files: dict[str, bytes]) -> str:
    total = hashlib.sha256()
    for name in sorted(files):
        total.update(f"{name}\0{len(files[name])}\0".encode() + files[name])
    return total.hexdigest()


@lru_cache(maxsize=256)
def compiled(source: bytes, origin: str) -> CodeType:
    return compile(source, origin, "exec", dont_inherit=True)


class Mount:
    """A finder and loader for one package. Tracebacks name its files as if they were under `location`."""

    def __init__(self, package: str, sources: Sources, location: str) -> None:
        self.package, self.sources, self.location = package, sources, location

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        top, _, module = name.partition(".")
        if top != self.package:
            return None
        file = module_path(self.sources, module)
        folder = module.replace(".", "/") + "/"
        if file is None and module and not any(other.startswith(folder) for other in self.sources):
            raise ModuleNotFoundError(f"{top}/{folder[:-1]}.py is missing", name=name)
        is_package = file is None or file.endswith("__init__.py")
        origin = f"{self.location}/{file}"
        spec = ModuleSpec(name, self, origin=origin, loader_state=file, is_package=is_package)  # type: ignore[arg-type]
        spec.has_location = file is not None
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        spec = module.__spec__
        if spec is not None and spec.loader_state is not None:
            exec(compiled(self.sources[spec.loader_state], str(spec.origin)), module.__dict__)


class Harness:
    """The drivers and judges of one set of checks."""

    def __init__(self, sources: Sources) -> None:
        # Named by content, so that two courses, or two versions of one, can be open in a process.
        self.package = f"cs231n_harness_{digest(sources)[:16]}"
        if not any(getattr(finder, "package", None) == self.package for finder in sys.meta_path):
            sys.meta_path.insert(0, Mount(self.package, sources, "exercises/harness"))

    def function(self, address: Address) -> Callable[..., Any]:
        module, name, arguments, keywords = address
        return partial(getattr(import_module(f"{self.package}.{module}"), name), *arguments, **keywords)
