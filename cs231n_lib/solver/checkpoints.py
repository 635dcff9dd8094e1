"""A training run on disk: plain arrays and JSON in one .npz file, so that loading it runs no code."""

import json
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cs231n_lib.solver.state import Arrays

FORMAT = 1


@dataclass(frozen=True)
class Checkpoint:
    latest: Arrays
    best: Arrays
    optim_configs: dict[str, dict[str, Any]]  # by parameter
    record: dict[str, Any]  # counters and histories, as JSON


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    """Replace the file in one step, so that an interrupt leaves the previous checkpoint whole."""
    groups = {"latest": checkpoint.latest, "best": checkpoint.best}
    groups |= {f"optim/{name}": config for name, config in checkpoint.optim_configs.items()}
    arrays: dict[str, Any] = {
        f"{group}/{key}": value for group, values in groups.items() for key, value in values.items()
    }
    arrays["record"] = np.array(json.dumps({"format": FORMAT, **checkpoint.record}))
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    try:
        with partial.open("wb") as file:
            np.savez(file, **arrays)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def read_checkpoint(path: Path) -> Checkpoint:
    groups: dict[str, dict[str, Any]] = {}
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            record = json.loads(archive["record"].item())
            for entry in archive.files:
                group, _, key = entry.rpartition("/")
                value = archive[entry]
                # As NumPy scalars, an update rule's settings would turn float32 weights into float64.
                is_setting = group.startswith("optim/") and value.ndim == 0
                groups.setdefault(group, {})[key] = value.item() if is_setting else value
        version, latest, best = record.pop("format"), groups.pop("latest"), groups.pop("best")
    except (zipfile.BadZipFile, KeyError, ValueError, EOFError) as error:
        raise ValueError(f"{path} is damaged, or is not a checkpoint that a Solver wrote.") from error
    if version != FORMAT:
        raise ValueError(f"{path} has checkpoint format {version}, and this library reads format {FORMAT}.")
    configs = {group.removeprefix("optim/"): config for group, config in groups.items() if group}
    return Checkpoint(latest, best, configs, record)
