"""The loops that turn your single steps in `dreams.py` into pictures.

Left alone, gradient ascent finds fine noise that excites the network and shows us nothing. Three habits
favour shapes over noise: start small and enlarge, shift the image before each step, and blur it now and then.
"""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from cs231n_lib import visualization
from cs231n_lib.pretrained.network import Network

Step = Callable[[np.ndarray, float], np.ndarray]  # (image, length of the step) -> image


def create_class_visualization(
    target_y: int,
    model: Network,
    *,
    steps: int = 150,
    pace: float = 0.12,
    l2_reg: float = 2e-4,
    smoothing: bool = True,
    seed: int = 0,
) -> np.ndarray:
    """Grow an image of a class from faint noise, and return it as uint8 (H, W, 3).

    `pace` is how far a typical pixel moves in a step. `smoothing=False` drops the habits and the penalty.
    """
    rng = np.random.default_rng(seed)
    sides = _sides(model.size, (0.4, 0.55, 0.75) if smoothing else (0.75,))
    img = rng.normal(0, 0.05, (1, 3, sides[0], sides[0])).astype(np.float32)

    def step(img: np.ndarray, length: float) -> np.ndarray:
        return visualization.class_visualization_update_step(img, model, target_y, l2_reg * smoothing, length)

    for side in sides:
        img = resize(img, side, side)
        img = _climb(img, step, model, steps // len(sides), pace, 0.35 * smoothing, rng)
    return model.deprocess(img)[0]


def deepdream(
    X: np.ndarray, layer: str, model: Network, *, steps: int = 30, pace: float = 0.08, seed: int = 0
) -> np.ndarray:
    """Exaggerate what a layer sees in one preprocessed image (1, 3, H, W). Returns uint8 (H, W, 3)."""
    rng = np.random.default_rng(seed)

    def step(img: np.ndarray, length: float) -> np.ndarray:
        return visualization.deepdream_step(img, layer, model, length)

    shares = (0.5, 0.7, 1.0)
    added = np.zeros_like(X)
    for height, width in zip(_sides(X.shape[2], shares), _sides(X.shape[3], shares), strict=True):
        # Only the dream is enlarged. The photo is resized afresh each time, and so stays sharp.
        photo = resize(X, height, width)
        start = photo + resize(added, height, width)
        added = _climb(start, step, model, steps // len(shares), pace, 0, rng) - photo
    return model.deprocess(X + added)[0]


def _sides(full: int, shares: Sequence[float]) -> list[int]:
    """The image's side at each stage. Under 32 pixels, the deep layers would have nothing left to work on."""
    return [max(round(full * share), min(full, 32)) for share in shares]


def _climb(
    img: np.ndarray,
    step: Step,
    model: Network,
    steps: int,
    pace: float,
    blur: float,
    rng: np.random.Generator,
) -> np.ndarray:
    reach = img.shape[2] // 16
    for _ in range(steps):
        shift = rng.integers(-reach, reach + 1, 2)
        moved = step(np.roll(img, shift, (2, 3)), pace * img.size**0.5)
        img = model.clip(np.roll(moved, -shift, (2, 3)))
        for axis in (2, 3):
            img = (1 - blur) * img + blur / 2 * (np.roll(img, 1, axis) + np.roll(img, -1, axis))
    return img


def resize(img: np.ndarray, height: int, width: int) -> np.ndarray:
    """Resize one preprocessed image (1, 3, H, W)."""
    planes = [Image.fromarray(plane.astype(np.float32)) for plane in img[0]]
    return np.array(
        [[np.asarray(plane.resize((width, height), Image.Resampling.BICUBIC)) for plane in planes]]
    )
