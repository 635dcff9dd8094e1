"""Scores a saved model of any kind."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path

import numpy as np

from cs231n_lib import workspace
from cs231n_lib.saved.format import BadModel, load


def source_of(split: str) -> tuple[str, slice]:
    """Return the split of the data to load, and the part to score. A "glance" is a fifth of "val"."""
    return ("val", slice(None, None, 5)) if split == "glance" else (split, slice(None))


def score(path: Path, split: str, kinds: Collection[str], features: str | None = None) -> float:
    """Return the model's accuracy or BLEU, from 0 to 1, on "val", "test" or a "glance" at the chosen data.

    `kinds` are the modules of this package that may evaluate it, and `features` is what its pipeline must
    start from. Any fault of the file raises BadModel.
    """
    model = load(path)
    if model.kind not in kinds:
        raise BadModel(f"The file holds another kind of model than {' or '.join(kinds)}. Save the right one.")
    if features and model.config.get("features") != features:
        raise BadModel(
            f"This model must learn from features={features!r}, but its pipeline has others. Save again."
        )
    if model.dataset != (wanted := workspace.data_choice()):
        raise BadModel(
            f"The model was trained on the {model.dataset} data, but is scored on the {wanted} data. "
            "Train and save it again."
        )
    with np.errstate(all="ignore"):  # huge weights earn a poor score, not warnings
        return float(import_module(f"cs231n_lib.saved.{model.kind}").evaluate(model, split))
