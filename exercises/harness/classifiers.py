"""Drivers for the losses and predictions of the linear classifiers and of the two-layer net."""

from collections.abc import Iterable
from typing import Any

import numpy as np

Values = dict[str, Any]
PARAMETERS = ("W1", "b1", "W2", "b2")


def entries(label: str, found: Any, names: Iterable[str]) -> Values:
    """Flatten a returned dict into outputs. Those that it lacks are then reported as missing, by name."""
    return {f"{label}[{name!r}]": found[name] for name in names if isinstance(found, dict) and name in found}


def linear_loss_alone(code: Any, W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> Values:
    """Ignore the gradient, so that a right loss earns something by itself."""
    return {"loss": code.unpack(code.target(W, X, y, reg), "loss", "dW")["loss"]}


def linear_predictions(code: Any, W: np.ndarray, X: np.ndarray) -> Values:
    classifier = code.owner()
    classifier.W = W
    return {"y_pred": classifier.predict(X)}


def make_net(net_class: type, params: dict[str, np.ndarray]) -> Any:
    net = net_class(*params["W1"].shape, len(params["b2"]))
    net.params = dict(params)
    return net


def net_scores(code: Any, X: np.ndarray, **params: np.ndarray) -> Values:
    return {"scores": make_net(code.owner, params).loss(X)}


def net_loss(code: Any, X: np.ndarray, y: np.ndarray, reg: float, **params: np.ndarray) -> Values:
    result = code.unpack(make_net(code.owner, params).loss(X, y=y, reg=reg), "loss", "grads")
    return {"loss": result["loss"]} | entries("grads", result["grads"], PARAMETERS)


def net_loss_alone(code: Any, **inputs: Any) -> Values:
    return {"loss": net_loss(code, **inputs)["loss"]}


def net_predictions(code: Any, X: np.ndarray, **params: np.ndarray) -> Values:
    return {"y_pred": make_net(code.owner, params).predict(X)}
