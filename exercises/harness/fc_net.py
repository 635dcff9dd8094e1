"""Drivers and judges for the fully connected networks. The checks set the parameters themselves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.compare import compare_values
from autograder.checker.findings import Finding
from autograder.checker.library import Code

from .dropout import chance_margin

Values = dict[str, Any]
Arrays = dict[str, np.ndarray]
RUNS = 40


def deep_net(code: Code, params: Arrays, reg: float, normalization: str | None, keep: float) -> Any:
    shapes = [value.shape for name, value in params.items() if name.startswith("W")]
    hidden_dims = [width for _, width in shapes[:-1]]
    # By position, since the editions of CS231n give the fourth argument different names.
    net = code.owner(hidden_dims, shapes[0][0], shapes[-1][1], keep, normalization, reg, 1e-2, np.float64)
    net.params = {name: value.copy() for name, value in params.items()}
    return net


def loss_and_grads(code: Code, net: Any, X: np.ndarray, y: np.ndarray) -> Values:
    loss, grads = code.unpack(net.loss(X, y), "loss", "grads").values()
    found = grads if isinstance(grads, dict) else {}
    return {"loss": loss} | {f"grads[{name!r}]": found.get(name) for name in net.params}


def both_modes(code: Code, net: Any, X: np.ndarray, y: np.ndarray | None) -> Values:
    """Scoring comes last, so that it sees the running statistics and any damage that training left."""
    outputs = {} if y is None else loss_and_grads(code, net, X, y)
    return outputs | {"scores": net.loss(X)}


def two_layer_loss(code: Code, X: np.ndarray, y: np.ndarray | None, params: Arrays, reg: float) -> Values:
    net = code.owner(*params["W1"].shape, len(params["b2"]), 1e-3, reg)
    net.params = params
    return both_modes(code, net, X, y)


def deep_loss(
    code: Code,
    X: np.ndarray,
    y: np.ndarray | None,
    params: Arrays,
    reg: float,
    normalization: str | None = None,
    keep: float = 1,
) -> Values:
    net = deep_net(code, params, reg, normalization, keep)
    outputs = both_modes(code, net, X, y)
    if normalization == "batchnorm":  # a saved model is rebuilt from these dicts, in this order
        outputs["bn_params[0]['running_mean']"] = net.bn_params[0].get("running_mean")
    return outputs


def dropout_runs(
    code: Code, X: np.ndarray, y: np.ndarray, params: Arrays, normalization: str | None, keep: float
) -> Values:
    """Run a network of two hidden layers whose ReLUs are all on, so that only dropout silences a unit.

    The weights that leave a silent unit get no gradient, which reveals the masks. For a batch of one, the
    same network with no dropout, and those weights removed, must then give the same loss and gradients.
    """
    net = deep_net(code, params, 0.0, normalization, keep)
    shift = "beta" if normalization else "b"
    runs = []
    for _ in range(RUNS):
        got = loss_and_grads(code, net, X, y)
        if any(value is None for value in got.values()):
            return got
        active = {layer: np.any(got[f"grads['W{layer}']"], axis=1) for layer in (1, 2, 3)}
        run = {f"active inputs of layer {layer}": mask.mean() for layer, mask in active.items()}
        silent = [np.ravel(got[f"grads['{shift}{layer}']"])[~active[layer + 1]] for layer in (1, 2)]
        run["gradients of dropped units"] = np.count_nonzero(np.concatenate(silent))
        if len(X) == 1:
            factors = {f"W{layer}": active[layer][:, np.newaxis] / keep for layer in (2, 3)}
            thinned = {name: value * factors.get(name, 1) for name, value in params.items()}
            twin = loss_and_grads(code, deep_net(code, thinned, 0.0, normalization, 1), X, y)
            names = {name: f"grads[{name!r}]" for name in params}
            gaps = [np.abs(got[key] - twin[key] * factors.get(name, 1)).max() for name, key in names.items()]
            run |= {"loss of the thinned network": twin["loss"], "error in the gradients": np.max(gaps)}
        runs.append(run | {"loss": got["loss"]})
    return got | {name: np.array([run[name] for run in runs]) for name in runs[0]}


def judge_dropout(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    wanted = 1 - (1 - inputs["keep"]) ** len(inputs["X"])  # the chance that some example keeps a unit
    if outputs["active inputs of layer 1"].mean() < 0.95:
        yield Finding("", "input dropped", "some inputs give grads['W1'] nothing, as if they were dropped")
        return
    for layer in (1, 2):
        share = outputs[f"active inputs of layer {layer + 1}"].mean()
        if share == 1:
            yield Finding("", f"none in {layer}", f"the output of hidden layer {layer} has no dropout")
        elif abs(share - wanted) > chance_margin(RUNS * inputs["params"][f"b{layer}"].size):
            detail = f"{share:.0%} of its units were active, expected {wanted:.0%}"
            yield Finding("", "share", f"the wrong share of hidden layer {layer} is dropped", detail)
    if outputs["gradients of dropped units"].any():
        yield Finding("", "leak", "the backward pass sends gradient to units that the forward pass dropped")
    elif "loss of the thinned network" in outputs:
        against = "of the same network with the dropped units removed"
        if compare_values("loss", outputs["loss"], outputs["loss of the thinned network"]):
            yield Finding("", "loss", f"the loss with dropout differs from that {against}")
        elif outputs["error in the gradients"].max() > 1e-5:
            yield Finding("", "gradients", f"the gradients with dropout differ from those {against}")
