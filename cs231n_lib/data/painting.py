"""Paints the built-in scenes: one shape on an unevenly lit background, with specks and noise.

Only arithmetic and square roots are used. Unlike sines and sums along an axis, those round the same way
on every machine, so everyone gets the same pixels.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from cs231n_lib.data.scenes import ATTRIBUTES, COUNTS, scene_attributes, uniform

BLOCK = 100  # scenes painted at once: few enough to stay in the processor's cache
LOOKS: dict[str, dict[str, tuple[float, ...]]] = {
    "colour": {
        "red": (240, 60, 55),
        "orange": (250, 150, 40),
        "yellow": (240, 230, 70),
        "green": (80, 215, 80),
        "cyan": (80, 225, 230),
        "blue": (85, 130, 255),
        "pink": (250, 135, 205),
        "white": (235, 235, 235),
    },
    "background": {
        "grey": (55, 55, 55),
        "olive": (76, 86, 16),
        "brown": (106, 56, 28),
        "navy": (22, 34, 104),
        "teal": (16, 86, 82),
        "purple": (86, 32, 100),
    },
    "size": {"small": (8.0,), "large": (11.0,)},  # the radius in pixels
    "position": {"centre": (0, 0), "left": (-4, 0), "right": (4, 0), "top": (0, 4), "bottom": (0, -4)},
}


def _disc(x: np.ndarray, y: np.ndarray, radius: float | np.ndarray) -> np.ndarray:
    return np.sqrt(x * x + y * y) - radius


def _box(x: np.ndarray, y: np.ndarray, half_width: float, half_height: float) -> np.ndarray:
    return np.maximum(abs(x) - half_width, abs(y) - half_height)


def _star(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    normals = [(0.0, 1.0), (0.951, 0.309), (0.588, -0.809), (-0.588, -0.809), (-0.951, 0.309)]
    sides = [a * x + b * y - 0.36 for a, b in normals]
    # A point of the star is inside all of its five lines but one.
    return reduce(np.minimum, [reduce(np.maximum, sides[:k] + sides[k + 1 :]) for k in range(5)])


def _heart(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    tip = np.maximum(0.707 * (abs(x) - y - 0.95), 0.707 * (abs(x) + y - 0.65))
    return np.minimum(tip, _disc(abs(x) - 0.42, y - 0.25, 0.55))


def _arrow(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    head = np.maximum(0.78 * abs(x) + 0.62 * y - 0.68, 0.05 - y)
    return np.minimum(head, _box(x, y + 0.4, 0.27, 0.6))


# Roughly the distance to the outline, in radii: negative inside and positive outside. y points up.
OUTLINES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "circle": lambda x, y: _disc(x, y, 0.92),
    "ring": lambda x, y: abs(_disc(x, y, 0.78)) - 0.22,
    "square": lambda x, y: _box(x, y, 0.82, 0.82),
    "diamond": lambda x, y: 0.83 * abs(x) + 0.56 * abs(y) - 0.62,
    "triangle": lambda x, y: np.maximum(0.866 * abs(x) + 0.5 * y - 0.5, -y - 0.75),
    "cross": lambda x, y: np.minimum(_box(x, y, 1.0, 0.28), _box(x, y, 0.28, 1.0)),
    "star": _star,
    "heart": _heart,
    "moon": lambda x, y: np.maximum(_disc(x, y, 1.0), -_disc(x - 0.55, y, 0.8)),
    "arrow": _arrow,
}


def paint(split: str) -> np.ndarray:
    """Return all the images of a split, as uint8 of shape (N, 32, 32, 3)."""
    scenes = scene_attributes(split)
    images = np.empty((COUNTS[split], 32, 32, 3), np.uint8)
    for start in range(0, len(images), BLOCK):
        block = {name: values[start : start + BLOCK] for name, values in scenes.items()}
        images[start : start + BLOCK] = _paint_block(block, f"{split} {start}").transpose(0, 2, 3, 1)
    return images


def _paint_block(scenes: dict[str, np.ndarray], label: str) -> np.ndarray:
    """Return float images (n, 3, 32, 32) from 0 to 255."""
    count = len(scenes["shape"])
    x = np.arange(32, dtype=np.float32) - 15.5
    y = -x[:, None]

    def vary(what: str, limit: float, channels: int = 1) -> np.ndarray:
        return (2 * uniform(f"{label} {what}", count, channels, 1, 1) - 1) * limit

    def look(attribute: str) -> np.ndarray:
        table = np.array([LOOKS[attribute][name] for name in ATTRIBUTES[attribute]], np.float32)
        return table[scenes[attribute], :, None, None]

    def cover(under: np.ndarray, colour: np.ndarray, distance: np.ndarray) -> np.ndarray:
        return under + np.clip(0.5 - distance, 0, 1) * (colour - under)  # blends over one pixel

    def specks(under: np.ndarray, *names: str) -> np.ndarray:
        for name in names:
            speck = _disc(x - vary(f"x {name}", 15), y - vary(f"y {name}", 15), 2.2 + vary(f"r {name}", 1.2))
            under = cover(under, 130 + vary(f"shade {name}", 90) + vary(f"tint {name}", 35, 3), speck)
        return under

    canvas = specks(look("background") + vary("tint", 12, 3), "a", "b", "c")
    centre = look("position") + vary("shift", 1.3, 2)
    radius = look("size") + vary("radius", 0.9)
    across, up = (x - centre[:, :1]) / radius, (y - centre[:, 1:]) / radius
    tangent = vary("turn", 0.35)
    cosine = 1 / np.sqrt(1 + tangent * tangent)
    across, up = cosine * (across + tangent * up), cosine * (up - tangent * across)
    across *= np.where(vary("mirror", 1) < 0, np.float32(-1), np.float32(1))
    distance = np.empty_like(across)
    for index, name in enumerate(ATTRIBUTES["shape"]):
        which = scenes["shape"] == index
        distance[which] = OUTLINES[name](across[which], up[which])
    canvas = cover(canvas, look("colour") + vary("hue", 15, 3), distance * radius)

    canvas = specks(canvas, "d", "e")

    # Patchy light misleads nearest neighbours, while a trained classifier learns to ignore it.
    canvas = 0.62 * canvas + 52 + _patches(2 * uniform(f"{label} light", count, 1, 4, 4) - 1) * 85
    canvas += 24 * (uniform(f"{label} noise", count, 1, 32, 32) - 0.5)
    return np.clip(canvas, 0, 255)


def _patches(knots: np.ndarray) -> np.ndarray:
    """Stretch grids (..., 4, 4) to (..., 32, 32) by linear interpolation."""
    cell, part = np.divmod(3 * np.arange(32), 32)
    weight = part.astype(np.float32) / 32
    for _ in range(2):
        knots = (knots[..., cell] * (1 - weight) + knots[..., cell + 1] * weight).swapaxes(-1, -2)
    return knots
