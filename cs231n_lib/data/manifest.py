"""The addresses and checksums in datasets/manifest.toml."""

import tomllib
from typing import Any

from cs231n_lib import workspace

PATH = workspace.ROOT / "datasets" / "manifest.toml"


def read() -> dict[str, Any]:
    return tomllib.loads(PATH.read_text(encoding="utf-8-sig"))
