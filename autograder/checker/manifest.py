"""The list of a release's files: who owns each, and whether the student edits it."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from .errors import UserError
from .job import LIBRARY, Sources

FORMAT = 1
NAME = "manifest.json"


@dataclass(frozen=True)
class Entry:
    role: Literal["given", "editable"]
    owner: str  # the assignment that the file belongs to
    sha256: str  # as released


@dataclass(frozen=True)
class Manifest:
    assignment: str
    data: str
    fingerprint: str  # of the solved library and the declarations that it was made from
    files: dict[str, Entry]  # by path in the folder
    solved: list[str]  # earlier assignments that were released solved
    exercises: list[str]  # the assignment's own, in reading order

    def library(self, role: str) -> frozenset[str]:
        """Paths within the library."""
        paths = [path for path, entry in self.files.items() if entry.role == role]
        return frozenset(path.removeprefix(f"{LIBRARY}/") for path in paths if path.startswith(f"{LIBRARY}/"))

    def altered(self, sources: Sources) -> list[str]:
        """The given modules that are missing from these, or are not as released."""
        modules = sorted(path for path in self.library("given") if path.endswith(".py"))
        return [p for p in modules if checksum(sources.get(p, b"")) != self.files[f"{LIBRARY}/{p}"].sha256]

    @property
    def notebooks(self) -> list[str]:
        return sorted(path for path in self.files if path.endswith(".ipynb"))

    def encode(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1).encode()

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        if folder.is_file():
            raise UserError(f"{folder} is a file. If it is a zip, unpack it and name the folder.")
        path = folder / NAME
        try:
            data = json.loads(path.read_bytes())
            if (version := data.pop("format")) != FORMAT:
                raise UserError(f"{path} has format {version}; this version reads format {FORMAT}.")
            return cls(**data | {"files": {name: Entry(**entry) for name, entry in data["files"].items()}})
        except FileNotFoundError:
            raise UserError(f"{folder} is not an assignment folder: it has no {NAME}.") from None
        except (ValueError, TypeError, KeyError, AttributeError):
            raise UserError(f"{path} is damaged. Copy it again from the release.") from None


def checksum(data: bytes) -> str:
    """Git and editors on Windows change line ends, which changes nothing else."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
