"""Pictures to try the methods on."""

import numpy as np

from cs231n_lib.coco_utils import load_split
from cs231n_lib.pretrained.network import Network

ANIMALS = 398  # ImageNet's classes begin with this many animals; the ten shapes all count too


def clear_examples(model: Network, count: int) -> list[np.ndarray]:
    """Return the validation photos that the model is surest of, no two of one class, as uint8 images."""
    val = load_split("val")
    scores, _ = model.forward(val.features, start="scores")
    runner_up, best = np.sort(scores)[:, -2:].T
    surest: dict[int, int] = {}
    for index in np.argsort(runner_up - best):
        surest.setdefault(scores[index].argmax(), index)
    # An animal has a clear outline, whereas a class such as "puck" is recognised by the whole rink.
    animals = [index for label, index in surest.items() if label < ANIMALS]
    return [np.array(val.photos[index]) for index in animals[:count]]


def few_of_each(y: np.ndarray, per_class: int) -> np.ndarray:
    """Return the indices of the first `per_class` examples of each class."""
    return np.concatenate([np.flatnonzero(y == label)[:per_class] for label in np.unique(y)])
