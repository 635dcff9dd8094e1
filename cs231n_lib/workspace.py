"""Where this library keeps saved models, and which data it was set up for."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODELS = ROOT / "models"


def data_choice() -> str:
    """Return "real" (CIFAR-10, Flickr8k) or "shapes" (the built-in scenes).

    The choice is recorded in datasets/choice.txt. CS231N_DATASET overrides it for one run.
    """
    record = ROOT / "datasets" / "choice.txt"
    choice = (os.environ.get("CS231N_DATASET") or record.read_text(encoding="utf-8-sig")).strip().lower()
    if choice not in ("real", "shapes"):
        raise ValueError(
            f"The data must be 'real' or 'shapes', not {choice!r}: see {record} and CS231N_DATASET."
        )
    return choice
