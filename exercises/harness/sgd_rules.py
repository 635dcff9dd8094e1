"""The judge of a training loop, from what `sgd_watch` saw of it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.findings import Finding

from .classifiers import PARAMETERS
from .sgd_watch import toy_loss, toy_scores

Values = dict[str, Any]


def sound_training(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    """Report the first fault only, since each rule takes those before it for granted."""
    names = ("W",) if "W" in inputs else PARAMETERS
    # paths[name][t] is a parameter before step t, and its last row is the parameter after training.
    paths = {name: np.concatenate([outputs[f"{name} at each step"], [outputs[name]]]) for name in names}
    fault = (
        _calls(inputs, outputs)
        or _minibatches(inputs, outputs)
        or _updates(inputs, outputs, paths)
        or (_accuracies(inputs, outputs, paths) if "X_val" in inputs else None)
    )
    if fault:
        yield fault


def _calls(inputs: Values, outputs: Values) -> Finding | None:
    if outputs["steps"] != inputs["num_iters"]:
        detail = f"it was called {outputs['steps']} times"
        return Finding("", "step count", "self.loss is not called once for each of num_iters steps", detail)
    sizes = outputs["batch_size at each step"]
    if np.any(sizes != inputs["batch_size"]):
        detail = f"one holds {sizes[sizes != inputs['batch_size']][0]:.0f}"
        return Finding("", "batch size", "the minibatches do not all hold batch_size examples", detail)
    if not np.allclose(outputs["reg at each step"], inputs["reg"], atol=0):
        return Finding("", "reg", "self.loss is not given the reg that train was given")
    return None


def _minibatches(inputs: Values, outputs: Values) -> Finding | None:
    X, y = inputs["X"], inputs["y"]
    gaps = np.max(np.abs(outputs["X_batch at each step"][:, :, None, :] - X), axis=3)
    rows = np.argmin(gaps, axis=2)
    if np.max(np.min(gaps, axis=2)) > 1e-6:
        return Finding("", "foreign rows", "a minibatch holds something that is not a row of X")
    if np.any(outputs["y_batch at each step"] != y[rows]):
        return Finding("", "wrong labels", "a minibatch's labels are not those of its examples")
    if np.all(np.sort(rows) == np.sort(rows[0])):
        return Finding("", "one batch", "every step uses the same minibatch")
    # Cases draw each example 30 times on average, so a fair sampler misses one under once in 10^11 runs.
    if len(np.unique(rows)) < len(X):
        detail = f"only {len(np.unique(rows))} of {len(X)} were, in {len(rows)} steps"
        return Finding("", "examples missed", "some examples are never drawn", detail)
    # A shuffle of fewer examples could leave them in order by chance.
    if len(X) >= 10 and np.all(rows.ravel() == np.arange(rows.size) % len(X)):
        return Finding("", "in order", "the examples are taken in their stored order, not at random")
    return None


def _updates(inputs: Values, outputs: Values, paths: Values) -> Finding | None:
    batches = outputs["X_batch at each step"]
    results = [toy_loss(_at(paths, step), batch) for step, batch in enumerate(batches)]
    gradients = {name: np.array([grads[name] for _, grads in results]) for name in paths}
    moves = {name: np.diff(path, axis=0) for name, path in paths.items()}

    def follows(rates: np.ndarray) -> bool:
        """Whether step t subtracted rates[t] times the gradient, from every parameter."""
        return all(np.allclose(moves[name].T, -rates * gradients[name].T, atol=1e-7) for name in paths)

    if not all(np.allclose(path[0], inputs[name]) for name, path in paths.items()):
        return Finding("", "restart", "training does not start from the weights that the model already has")
    if frozen := [name for name in paths if not np.any(moves[name])]:
        kind = "frozen" if len(frozen) == len(paths) else "partly frozen"
        return Finding("", kind, "some parameters never change", f"{', '.join(frozen)} stayed the same")
    right, wrong = _schedules(inputs)
    if not any(follows(rates) for rates in right):
        kind = next((kind for kind, rates in wrong if follows(rates)), "wrong step")
        return Finding(
            "", kind, "a step does not move the weights by minus the learning rate times the gradient"
        )
    if not np.allclose(outputs["loss_history"], [loss for loss, _ in results]):
        return Finding("loss_history", "history", "loss_history is not the losses that self.loss returned")
    return None


def _schedules(inputs: Values) -> tuple[list[np.ndarray], list[tuple[str, np.ndarray]]]:
    """The learning rates, step by step, that are right, and wrong ones that have a name."""
    rate, decay = inputs["learning_rate"], inputs.get("learning_rate_decay", 1.0)
    steps = np.arange(inputs["num_iters"])
    epochs = steps / (len(inputs["X"]) // inputs["batch_size"])
    right = [rate * decay ** np.floor(epochs), rate * decay ** np.ceil(epochs)]
    factors = {"uphill": -1, "no rate": 1 / rate, "averaged twice": 1 / inputs["batch_size"]}
    wrong = [(kind, factor * rates) for kind, factor in factors.items() for rates in right]
    return right, [*wrong, ("no decay", np.full(len(steps), rate)), ("decay each step", rate * decay**steps)]


def _accuracies(inputs: Values, outputs: Values, paths: Values) -> Finding | None:
    num_iters, epoch = inputs["num_iters"], len(inputs["X"]) // inputs["batch_size"]
    batches = list(zip(outputs["X_batch at each step"], outputs["y_batch at each step"], strict=True))
    # The whole training set is as good a measure as the minibatch, only slower.
    measured_on = {
        "train_acc_history": [batches, [(inputs["X"], inputs["y"])] * num_iters],
        "val_acc_history": [[(inputs["X_val"], inputs["y_val"])] * num_iters],
    }
    for name, choices in measured_on.items():
        # At an epoch's first step or at its last, and just before the update or just after.
        candidates = (
            [_accuracy(_at(paths, step + after), *data[step]) for step in range(first, num_iters, epoch)]
            for data in choices
            for first in (epoch - 1, 0)
            for after in (1, 0)
        )
        if not any(np.allclose(outputs[name], candidate) for candidate in candidates):
            return Finding(name, name, f"{name} is not the fraction labelled correctly, epoch by epoch")
    return None


def _at(paths: Values, step: int) -> Values:
    return {name: path[step] for name, path in paths.items()}


def _accuracy(params: Values, X: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean(np.argmax(toy_scores(params, X), axis=1) == y))
