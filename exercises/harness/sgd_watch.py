"""Drivers that watch a training loop, and leave the verdict to `sgd_rules`.

The model's loss is replaced by a made-up one, which notes what it is called with. So a loop is judged apart
from the loss functions, and may draw its minibatches in any way.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .classifiers import PARAMETERS, make_net

Values = dict[str, Any]
HISTORIES = ("loss_history", "train_acc_history", "val_acc_history")


def toy_loss(params: Mapping[str, np.ndarray], X_batch: np.ndarray) -> tuple[float, dict[str, np.ndarray]]:
    """A loss and its gradients that depend on every weight and on the minibatch, and never grow large."""
    shift = np.asarray(X_batch).sum()
    angles = {name: weights + shift for name, weights in params.items()}
    loss = sum(float(np.sin(angle).sum()) for angle in angles.values())
    return loss, {name: np.cos(angle) for name, angle in angles.items()}


def toy_scores(params: Mapping[str, np.ndarray], X: np.ndarray) -> np.ndarray:
    """Scores that change noticeably with every step."""
    return np.sin(5 * X @ params["W1"] @ params["W2"])


class Log:
    """The calls of the loss during one run of training."""

    def __init__(self) -> None:
        self.calls: list[Values] = []

    def loss(self, params: Values, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, Values]:
        seen = params | {"X_batch": X, "y_batch": y, "reg": reg, "batch_size": len(X)}
        self.calls.append({name: np.array(value) for name, value in seen.items()})
        return toy_loss(params, X)

    def outputs(self, final: Values, num_iters: int, batch_size: int, D: int) -> Values:
        """Give each record a row per step, cut or padded, so that its shape is the same for any loop."""
        shapes = {"X_batch": (batch_size, D), "y_batch": (batch_size,), "reg": (), "batch_size": ()}
        shapes |= {name: np.shape(weights) for name, weights in final.items()}
        outputs: Values = {"steps": len(self.calls)} | final
        for name, shape in shapes.items():
            record = np.zeros((num_iters, *shape))
            for step, call in enumerate(self.calls[:num_iters]):
                record[step] = call[name] if call[name].shape == shape else np.resize(call[name], shape)
            outputs[f"{name} at each step"] = record
        return outputs


def linear_training(code: Any, X: np.ndarray, y: np.ndarray, W: np.ndarray, **settings: Any) -> Values:
    log = Log()
    classifier = code.owner()
    classifier.W = W.copy()

    def loss(X_batch: np.ndarray, y_batch: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
        value, grads = log.loss({"W": classifier.W}, X_batch, y_batch, reg)
        return value, grads["W"]

    classifier.loss = loss
    history = classifier.train(X, y, **settings)
    outputs = log.outputs({"W": classifier.W}, settings["num_iters"], settings["batch_size"], X.shape[1])
    return outputs | {"loss_history": history}


def net_training(
    code: Any, X: np.ndarray, y: np.ndarray, X_val: np.ndarray, y_val: np.ndarray, **settings: Any
) -> Values:
    log = Log()
    net = make_net(code.owner, {name: settings.pop(name).copy() for name in PARAMETERS})

    def loss(X: np.ndarray, y: np.ndarray | None = None, reg: float = 0.0) -> Any:
        return toy_scores(net.params, X) if y is None else log.loss(net.params, X, y, reg)

    net.loss = loss
    net.predict = lambda X: np.argmax(toy_scores(net.params, X), axis=1)
    result = net.train(X, y, X_val, y_val, **settings)
    histories = result if isinstance(result, dict) else {}
    outputs = log.outputs(net.params, settings["num_iters"], settings["batch_size"], X.shape[1])
    return outputs | {name: histories[name] for name in HISTORIES if name in histories}
