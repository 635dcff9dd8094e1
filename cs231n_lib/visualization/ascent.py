"""The loops that turn your single steps in `dreams.py` into pictures.

Left alone, gradient ascent finds fine noise that excites the network and shows us nothing. So the image is
shifted a little before each step, which spoils any pattern that works in one exact place only.
"""

from collections.abc import Callable

import numpy as np
from PIL import Image

from cs231n_lib import visualization
from cs231n_lib.pretrained.network import Network
from cs231n_lib.visualization.smoothing import smooth


def create_class_visualization(
    target_y: int,
    model: Network,
    *,
    steps: int = 120,
    pace: float = 0.12,
    l2_reg: float = 1e-4,
    smoothing: float = 2.0,
    seed: int = 0,
) -> np.ndarray:
    """Grow an image of a class from faint noise, and return it as uint8 (H, W, 3).

    `pace` is how far a typical pixel moves in the first step; later steps are shorter. `smoothing` is the
    strength with which each step is smoothed, or 0 for not at all.
    """
    rng = np.random.default_rng(seed)
    side = min(model.size, 160)

    def step(img: np.ndarray) -> np.ndarray:
        return visualization.class_visualization_update_step(img, model, target_y, l2_reg, 1.0)

    img = rng.normal(0, 0.05, (1, 3, side, side)).astype(np.float32)
    for distance in np.linspace(pace, pace / 10, steps, dtype=np.float32):
        img = model.clip(img + distance * _direction(img, step, smoothing, rng))
    return model.deprocess(img)[0]


def deepdream(
    X: np.ndarray, layer: str, model: Network, *, steps: int = 12, pace: float = 0.07, seed: int = 0
) -> np.ndarray:
    """Exaggerate what a layer sees in one preprocessed image (1, 3, H, W). Returns uint8 (H, W, 3).

    It takes `steps` steps at each of three sizes, from small to full, so that patterns of several sizes grow.
    """
    rng = np.random.default_rng(seed)

    def step(img: np.ndarray) -> np.ndarray:
        return visualization.deepdream_step(img, layer, model, 1.0)

    added = np.zeros_like(X)
    for share in (0.5, 0.7, 1.0):
        # Only the dream is enlarged. The photo is resized afresh each time, and so stays sharp.
        size = (round(share * X.shape[2]), round(share * X.shape[3]))
        photo = _resize(X, *size)
        img = photo + _resize(added, *size)
        for _ in range(steps):
            img = model.clip(img + pace * _direction(img, step, 0.5, rng))
        added = img - photo
    return model.deprocess(img)[0]


def _direction(
    img: np.ndarray, step: Callable[[np.ndarray], np.ndarray], smoothing: float, rng: np.random.Generator
) -> np.ndarray:
    """Return what a step does to a shifted copy of the image: shifted back, smoothed, of typical size 1."""
    reach = img.shape[2] // 10
    shift = rng.integers(-reach, reach + 1, 2)
    change = smooth(np.roll(step(np.roll(img, shift, (2, 3))), -shift, (2, 3)) - img, smoothing)
    return change / change.std()


def _resize(img: np.ndarray, height: int, width: int) -> np.ndarray:
    planes = [Image.fromarray(plane.astype(np.float32)) for plane in img[0]]
    return np.stack(
        [np.asarray(plane.resize((width, height), Image.Resampling.BICUBIC)) for plane in planes]
    )[None]
