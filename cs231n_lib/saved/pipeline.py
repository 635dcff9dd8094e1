"""The steps from images to a classifier's inputs, in a form that is saved along with the classifier."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cs231n_lib import features as feature_code
from cs231n_lib import workspace
from cs231n_lib.data.cache import cached_arrays
from cs231n_lib.data.images import chosen
from cs231n_lib.saved.accuracy import accuracy, scoring_images
from cs231n_lib.saved.format import BadModel, SavedModel

SIZES = {"pixels": 32 * 32 * 3, "hog_colour": 154}
CLASSES = 10
BLOCK = 1_000  # rows transformed at once, so that no second copy of a training set is needed


@dataclass(frozen=True, eq=False, kw_only=True)
class Pipeline:
    """Calling it turns images (N, 32, 32, 3) into float32 rows (N, width), by these steps in order."""

    features: str = "pixels"  # each image flattened to D = 3,072 numbers, or "hog_colour" for D = 154
    mean: np.ndarray | float = 0.0  # subtracted: one number, or D of them in any shape
    scale: np.ndarray | float = 1.0  # divided by: likewise
    whitening: np.ndarray | None = None  # multiplied by, on the right: (D, K) with K <= D
    bias_column: bool = False  # whether a column of ones is appended

    def __post_init__(self) -> None:
        if self.features not in SIZES:
            raise ValueError(f"features must be 'pixels' or 'hog_colour', not {self.features!r}.")
        size = SIZES[self.features]
        for name, value in {"mean": self.mean, "scale": self.scale}.items():
            if np.size(value) not in (1, size):
                raise ValueError(f"{name} has {np.size(value):,} values, but {self.features} has {size:,}.")
        if not np.all(self.scale):
            raise ValueError("scale holds a zero. Use 1 for a feature that never changes.")
        if self.whitening is not None:
            shape = self.whitening.shape
            if len(shape) != 2 or shape[0] != size or not 1 <= shape[1] <= size:
                raise ValueError(f"whitening has shape {shape}, expected ({size}, K) with K up to {size}.")

    @property
    def width(self) -> int:
        """The number of inputs that a classifier gets."""
        columns = SIZES[self.features] if self.whitening is None else self.whitening.shape[1]
        return columns + self.bias_column

    def __call__(self, images: np.ndarray) -> np.ndarray:
        if images.shape[1:] != (32, 32, 3):
            raise ValueError(f"The images have shape {images.shape}, expected (N, 32, 32, 3).")
        if self.features == "pixels":
            return self.transform(images.reshape(len(images), SIZES["pixels"]))
        return self.transform(feature_code.hog_colour(images))

    def transform(self, rows: np.ndarray) -> np.ndarray:
        """Apply every step but the first, to features (N, D) that are already extracted."""
        steps = self._arrays()
        out = np.ones((len(rows), self.width), np.float32)
        for start in range(0, len(rows), BLOCK):
            block = rows[start : start + BLOCK] - steps["mean"]
            block /= steps["scale"]
            if "whitening" in steps:
                block = block @ steps["whitening"]
            out[start : start + BLOCK, : block.shape[1]] = block
        return out

    def _arrays(self) -> dict[str, np.ndarray]:
        size = SIZES[self.features]
        arrays = {"mean": np.resize(self.mean, size), "scale": np.resize(self.scale, size)}
        if self.whitening is not None:
            arrays["whitening"] = self.whitening
        return {name: array.astype(np.float32, copy=False) for name, array in arrays.items()}


def bundle(kind: str, weights: dict[str, np.ndarray], pipeline: Pipeline) -> SavedModel:
    """Describe a classifier together with its pipeline."""
    config = {"features": pipeline.features, "bias_column": bool(pipeline.bias_column)}
    return SavedModel(kind, workspace.data_choice(), config, weights | pipeline._arrays())


def pipeline_of(model: SavedModel) -> Pipeline:
    """Rebuild the pipeline that `bundle` described."""
    features = model.choice("features", list(SIZES))
    size = SIZES[features]
    try:
        return Pipeline(
            features=features,
            mean=model.array("mean", (size,)),
            scale=model.array("scale", (size,)),
            whitening=model.array("whitening", (size, None)) if "whitening" in model.arrays else None,
            bias_column=model.choice("bias_column", (False, True)),
        )
    except ValueError as error:
        raise BadModel(f"The model's {error}") from None


def pipeline_accuracy(predict: Callable[[np.ndarray], np.ndarray], pipeline: Pipeline, split: str) -> float:
    """Return the accuracy, on the scoring images, of a classifier that takes the pipeline's rows."""
    if pipeline.features == "pixels":
        return accuracy(lambda images: predict(pipeline(images)), split)
    # Every submission is scored on the same features. Any edit to the code that makes them renames the entry.
    images, _ = scoring_images(split)
    code = hashlib.sha256(Path(feature_code.__file__).read_bytes()).hexdigest()[:12]
    name = f"{chosen().NAME}-{split}-{len(images)}-hog-colour-{code}"
    rows = cached_arrays(name, lambda: {"rows": feature_code.hog_colour(images)})["rows"]
    return accuracy(lambda batch: predict(pipeline.transform(batch)), split, inputs=rows)
