"""What the autograder needs of the course, stored as plain files, since another Python will read them."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from autograder.checker import manifest
from autograder.checker.job import Limits
from autograder.intake.layout import Layout
from autograder.scoring import Kit

FOLDERS = (
    "given",
    "starter",
    "solved",
    "harness",
    "references",
    "resources",
)  # the fields of a Kit with files
INDEX = "package.json"


@dataclass(frozen=True)
class Package:
    kit: Kit
    layout: Layout
    visibility: str

    def files(self) -> dict[str, bytes]:
        kit, layout = asdict(replace(self.kit, secrets=[])), self.layout
        files = {f"{folder}/{path}": data for folder in FOLDERS for path, data in kit[folder].items()}
        index = {
            "kit": kit | {folder: list(kit[folder]) for folder in FOLDERS},
            "notebooks": _as_text(layout.notebooks),
            "editable": _as_text(layout.editable),
            "models": layout.models,
            "visibility": self.visibility,
        }
        return files | {INDEX: json.dumps(index, indent=1).encode(), manifest.NAME: layout.manifest.encode()}

    @classmethod
    def load(cls, home: Path) -> "Package":
        index = json.loads((home / INDEX).read_bytes())
        fields = index["kit"] | {"limits": Limits(**index["kit"]["limits"])}
        fields |= {
            name: {path: (home / name / path).read_bytes() for path in fields[name]} for name in FOLDERS
        }
        kit = Kit(**fields | {"secrets": [home / name for name in FOLDERS]})
        notebooks, editable = _as_bytes(index["notebooks"]), _as_bytes(index["editable"])
        layout = Layout(kit.assignment, manifest.Manifest.load(home), notebooks, editable, index["models"])
        return cls(kit, layout, index["visibility"])


def _as_text(table: dict[str, set[bytes]]) -> dict[str, list[str]]:
    return {key: sorted(map(bytes.decode, names)) for key, names in table.items()}


def _as_bytes(table: dict[str, list[str]]) -> dict[str, set[bytes]]:
    return {key: set(map(str.encode, names)) for key, names in table.items()}
