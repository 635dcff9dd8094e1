"""What each built-in scene shows, as attributes and as captions."""

import hashlib
import math
import re

import numpy as np

COUNTS = {"train": 10_000, "val": 1_000, "test": 2_000}
ATTRIBUTES = {
    "shape": ("circle", "ring", "square", "diamond", "triangle", "cross", "star", "heart", "moon", "arrow"),
    "colour": ("red", "orange", "yellow", "green", "cyan", "blue", "pink", "white"),
    "size": ("small", "large"),
    "position": ("centre", "left", "right", "top", "bottom"),
    "background": ("grey", "olive", "brown", "navy", "teal", "purple"),
}
# Like ships on water, each class has a usual colour and background, taken this often and random otherwise.
HABITS = {"colour": 0.3, "background": 0.2}

PLACES = {
    "centre": "in the centre",
    "left": "on the left",
    "right": "on the right",
    "top": "at the top",
    "bottom": "at the bottom",
}
SYNONYMS = {"small": "little", "large": "big"}
WORDINGS = (
    "a {size} {colour} {shape} {place} on a {background} background",
    "a {synonym} {colour} {shape} against {background} {place}",
    "{place} of a {background} picture is a {size} {colour} {shape}",
    "a {background} background with a {size} {colour} {shape} {place}",
    "there is a {colour} {shape} {place} of a {background} picture",
    "a {colour} {shape} sits {place} against a {background} background",
    "the {synonym} {shape} {place} is {colour} on {background}",
    "a {size} {shape} in {colour} on a {background} background",
)
CAPTIONS_PER_SCENE = 5


def uniform(label: str, *shape: int) -> np.ndarray:
    """Return float32 numbers in [0, 1) that depend on the label alone.

    They come from a standard hash, because NumPy's random streams may change between versions.
    """
    stream = hashlib.shake_128(label.encode()).digest(2 * math.prod(shape))
    return np.frombuffer(stream, "<u2").reshape(shape).astype(np.float32) / 65536


def scene_attributes(split: str) -> dict[str, np.ndarray]:
    """Return, for each of ATTRIBUTES, an int64 array (N,) of indices into its values."""
    count = COUNTS[split]
    scenes = {
        name: (uniform(f"{split} {name}", count) * len(values)).astype(np.int64)
        for name, values in ATTRIBUTES.items()
    }
    for name, share in HABITS.items():
        usual = scenes["shape"] % len(ATTRIBUTES[name])
        scenes[name] = np.where(uniform(f"{split} usual {name}", count) < share, usual, scenes[name])
    return scenes


def scene_captions(split: str) -> list[list[str]]:
    """Return five differently worded captions for each scene, in lower case and without punctuation."""
    scenes = scene_attributes(split)
    orders = uniform(f"{split} wording", COUNTS[split], len(WORDINGS)).argsort(axis=1, kind="stable")
    captions = []
    for index, order in enumerate(orders[:, :CAPTIONS_PER_SCENE]):
        words = {name: values[scenes[name][index]] for name, values in ATTRIBUTES.items()}
        words |= {"place": PLACES[words["position"]], "synonym": SYNONYMS[words["size"]]}
        captions.append([re.sub(r"\ba (?=[aeiou])", "an ", WORDINGS[k].format(**words)) for k in order])
    return captions
