"""Figures for the two-layer network's notebook."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np

from cs231n_lib.plots.images import show_images


def show_history(history: Mapping[str, Sequence[float]]) -> None:
    """Plot what TwoLayerNet.train returned: the loss by step, and the accuracies by epoch."""
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3), dpi=80, layout="constrained")
    left.plot(history["loss_history"], linewidth=0.5)
    left.set(xlabel="step", ylabel="loss on the minibatch")
    for key, label in (("train_acc_history", "training (one minibatch)"), ("val_acc_history", "validation")):
        right.plot(np.arange(len(history[key])) + 1, 100 * np.array(history[key]), marker=".", label=label)
    right.set(xlabel="epoch", ylabel="accuracy (%)")
    right.locator_params(axis="x", integer=True)
    right.legend()
    plt.show()


def show_hidden_units(W1: np.ndarray, count: int = 30) -> None:
    """Show, as images, the `count` columns of W1, (3072, H), that have the largest weights."""
    strongest = np.argsort(-np.linalg.norm(W1, axis=0))[:count]
    show_images(W1.T[strongest].reshape(-1, 32, 32, 3))
