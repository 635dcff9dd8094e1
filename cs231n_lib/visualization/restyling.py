"""Changing an image until its Gram matrices match another's, with your `style.py` and your Adam."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cs231n_lib import optim, visualization
from cs231n_lib.pretrained.network import Network
from cs231n_lib.visualization.smoothing import smooth


def restyle(
    X: np.ndarray,
    style: np.ndarray,
    model: Network,
    layers: Sequence[str] = ("stem", "layer1", "layer2"),
    *,
    steps: int = 100,
    learning_rate: float = 0.6,
) -> np.ndarray:
    """Start from X and descend on the style loss of these layers. Returns uint8 (H, W, 3).

    X and `style` are each one preprocessed image (1, 3, H, W). Their sizes may differ.
    """
    targets = {name: visualization.gram_matrix(model.forward(style, end=name)[0]) for name in layers}
    config: dict[str, Any] = {"learning_rate": learning_rate}
    # Adam works on a change that is smoothed before it is added, or the broad areas would barely move.
    change = np.zeros_like(X)
    for _ in range(steps):
        _, dX = total_style_loss(X + smooth(change, 1), targets, model)
        change, config = optim.adam(change, smooth(dX, 1), config)
    return model.deprocess(X + smooth(change, 1))[0]


def total_style_loss(
    X: np.ndarray, targets: dict[str, np.ndarray], model: Network
) -> tuple[float, np.ndarray]:
    """Return the sum of the named layers' style losses, and its gradient with respect to X.

    Each is divided by its target's own size, so that layers with large activations do not drown the others.
    """
    names = list(model.layers)
    outputs, caches = {}, {}
    for name in names[: max(map(names.index, targets)) + 1]:
        X, caches[name] = model.forward(X, start=name, end=name)
        outputs[name] = X

    total, gradient = 0.0, np.zeros_like(X)
    for name in reversed(caches):
        if name in targets:
            weight = 1 / float(np.square(targets[name]).sum())
            loss, from_this_layer = visualization.style_loss(outputs[name], targets[name], weight)
            total, gradient = total + loss, gradient + from_this_layer
        gradient = model.backward(gradient, caches[name])
    return total, gradient
