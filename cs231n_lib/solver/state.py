"""Everything that a model has learned: its parameters and the running statistics of its batch norms."""

from typing import Any, Protocol

import numpy as np

Arrays = dict[str, np.ndarray]
RUNNING = ("running_mean", "running_var")


class Model(Protocol):
    """What the Solver trains.

    `loss(X, y)` returns the loss and a dict of gradients with the keys of `params`. For accuracy to be
    measured, `loss(X)` returns class scores. A model with batch norm lists the layers' dicts in `bn_params`.
    """

    params: Arrays

    def loss(self, X: Any, y: Any, /) -> Any: ...


def snapshot(model: Model) -> Arrays:
    """Copy the model's state. The statistics of `bn_params[0]` are "running_mean1" and "running_var1"."""
    state = {name: value.copy() for name, value in model.params.items()}
    for layer, bn_param in enumerate(getattr(model, "bn_params", []), start=1):
        state |= {f"{key}{layer}": bn_param[key].copy() for key in RUNNING if key in bn_param}
    return state


def restore(model: Model, state: Arrays) -> None:
    """Put a copy of a snapshot into the model."""
    for name in model.params:
        model.params[name] = state[name].copy()
    for layer, bn_param in enumerate(getattr(model, "bn_params", []), start=1):
        for key in RUNNING:
            bn_param.pop(key, None)
            if f"{key}{layer}" in state:
                bn_param[key] = state[f"{key}{layer}"].copy()
