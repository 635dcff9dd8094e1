"""The Solver, set up for images and captions."""

from collections.abc import Iterator
from copy import copy
from dataclasses import KW_ONLY, dataclass
from functools import reduce
from typing import Any

import numpy as np

from cs231n_lib.captioning.bleu import corpus_bleu
from cs231n_lib.captioning.decoding import write_captions
from cs231n_lib.fast_layers.threads import each, shared_cores
from cs231n_lib.layers.dropout import dropout_forward
from cs231n_lib.solver import Solver, validation
from cs231n_lib.solver.state import Arrays

# Captions are sorted by length within groups of this many batches, so that little work goes on padding.
GROUP = 4
# For one core. With fewer, it spends its time reading the weights.
FEWEST_CAPTIONS = 16


@dataclass(eq=False, repr=False)
class CaptioningSolver(Solver):
    """Trains a captioner on the dict from `load_coco_data`, and keeps the epoch with the best BLEU-4.

    That is measured with greedy search, on the first `num_val_samples` validation photos. Give the features'
    `Scaling` as `preprocess`. Beside the Solver's keywords, there are:

    Args:
        inputs: "features" for one vector an image, or "grids" for one for each part of it.
        feature_keep_ratio: The share of the image features that dropout keeps while training.
    """

    _: KW_ONLY
    inputs: str = "features"
    feature_keep_ratio: float = 1.0
    metric_name: str = "BLEU-4"

    def __post_init__(self) -> None:
        if self.inputs not in ("features", "grids"):
            raise ValueError(f"inputs must be 'features' or 'grids', not {self.inputs!r}.")
        self.data = {
            **self.data,
            "X_train": self.data["train_image_idxs"],
            "y_train": self.data["train_captions"],
        }
        self.metric = self.metric or self._validation_bleu
        # Dropout has to follow the scaling, so this class applies both and the Solver neither.
        self._scaling, self.preprocess = self.preprocess or np.asarray, None
        super().__post_init__()

    def batches(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """One epoch of features and captions, each batch cut to the length of its longest caption."""
        images, captions = self.data["X_train"], self.data["y_train"]
        lengths = np.count_nonzero(captions != self.data["word_to_idx"]["<NULL>"], axis=1)
        order = self.rng.permutation(len(captions))[: self.steps_per_epoch * self.batch_size]
        for first in range(0, len(order), GROUP * self.batch_size):
            group = order[first : first + GROUP * self.batch_size]
            group = group[np.argsort(lengths[group], kind="stable")]
            for start in self.rng.permutation(range(0, len(group), self.batch_size)):
                batch = group[start : start + self.batch_size]
                features = self._scaling(self.data[f"train_{self.inputs}"][images[batch]])
                if self.feature_keep_ratio != 1:
                    features, _ = dropout_forward(features, {"mode": "train", "p": self.feature_keep_ratio})
                yield features, captions[batch, : lengths[batch].max()]

    def loss_and_grads(self, X: np.ndarray, y: np.ndarray) -> tuple[float, Arrays]:
        """Give each core a part of the batch. The loss is a mean over captions, so the parts average."""

        def of_part(rows: np.ndarray) -> tuple[float, Arrays]:
            # A shallow copy shares the parameters, but not what `loss` may store on the model.
            loss, grads = copy(self.model).loss(X[rows], y[rows])
            validation.require_like_params("The dict of gradients", grads, self.model.params)
            share = len(rows) / len(y)
            return share * loss, {name: share * gradient for name, gradient in grads.items()}

        with shared_cores(y.size * sum(w.size for w in self.model.params.values())) as threads:
            count = min(threads, len(y) // FEWEST_CAPTIONS)
            if count < 2:
                return super().loss_and_grads(X, y)
            parts = np.array_split(np.arange(len(y)), count)
            losses, grads = zip(*each(of_part, parts, count), strict=True)
        return sum(losses), {name: reduce(np.add, (part[name] for part in grads)) for name in grads[0]}

    def _validation_bleu(self, model: Any) -> float:
        photos = slice(self.num_val_samples)
        captions = write_captions(model, self.data[f"val_{self.inputs}"][photos], self._scaling, width=1)
        return corpus_bleu(captions, self.data["val_references"][photos])
