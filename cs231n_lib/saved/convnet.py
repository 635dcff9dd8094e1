"""A deep ConvNet as a file: its layer specifications, weights and running statistics."""

from dataclasses import asdict
from typing import Any

import numpy as np

from cs231n_lib import workspace
from cs231n_lib.convnet.design import require_depth
from cs231n_lib.convnet.network import ConvNet
from cs231n_lib.convnet.specs import KINDS, DesignError, Layer
from cs231n_lib.saved.accuracy import accuracy
from cs231n_lib.saved.format import SAVE_AGAIN, BadModel, SavedModel, load, save
from cs231n_lib.solver.state import restore, snapshot


def save_convnet(name: str, model: ConvNet) -> None:
    """Write models/NAME.npz."""
    config = {"layers": [{"kind": type(layer).__name__, **asdict(layer)} for layer in model.layers]}
    arrays = {key: value.astype(np.float32) for key, value in snapshot(model).items()}
    # A norm of your own may keep its running statistics with extra axes of length one.
    arrays |= {key: value.ravel() for key, value in arrays.items() if key.startswith("running_")}
    saved = SavedModel("convnet", workspace.data_choice(), config, arrays)
    rebuild(saved)  # refuse now what the grader would refuse later
    save(name, saved)


def load_convnet(name: str) -> ConvNet:
    """Read models/NAME.npz, to look at it or to train it further."""
    return rebuild(load(workspace.MODELS / f"{name}.npz"))


def rebuild(saved: SavedModel) -> ConvNet:
    """Make the network that a file describes, for 32x32 colour images in ten classes."""
    entries = saved.config.get("layers")
    if not isinstance(entries, list):
        raise BadModel(f"The model has no list of layers. {SAVE_AGAIN}")
    try:
        require_depth(len(entries))
        model = ConvNet([_layer(number, entry) for number, entry in enumerate(entries, start=1)])
    except DesignError as error:
        raise BadModel(str(error)) from None
    state = {key: saved.array(key, value.shape) for key, value in snapshot(model).items()}
    if any(key.startswith("running_var") and value.min() < 0 for key, value in state.items()):
        raise BadModel(
            "The model has a negative running variance. Check batchnorm_forward, and train it again."
        )
    restore(model, state)
    return model


def evaluate(model: SavedModel, split: str) -> float:
    """Return the accuracy."""
    return accuracy(rebuild(model).predict, split)


def _layer(number: int, entry: Any) -> Layer:
    try:
        settings = {**entry}
        return KINDS[settings.pop("kind")](**settings)
    except (KeyError, TypeError):
        raise BadModel(
            f"Layer {number} is not one of {', '.join(KINDS)} with its settings. {SAVE_AGAIN}"
        ) from None
