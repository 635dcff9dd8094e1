"""A saved `FullyConnectedNet`: its parameters, its running statistics and its pipeline."""

from dataclasses import replace

import numpy as np

from cs231n_lib.classifiers.fc_net import NORMALIZATIONS, FullyConnectedNet
from cs231n_lib.saved.format import BadModel, SavedModel, save
from cs231n_lib.saved.pipeline import CLASSES, Pipeline, bundle, pipeline_accuracy, pipeline_of
from cs231n_lib.solver.state import restore, snapshot

MAX_LAYERS = 20
MAX_WIDTH = 4_096
MAX_WEIGHTS = 12_000_000


def save_fc_net(name: str, net: FullyConnectedNet, pipeline: Pipeline) -> None:
    """Save a trained network as models/NAME.npz, with the pipeline that made its training inputs."""
    if not hasattr(net, "num_layers"):
        raise BadModel(f"This saves a trained FullyConnectedNet, and was given a {type(net).__name__}.")
    # Only weights are matrices, but a layer written with keepdims may have turned the others into rows.
    state = {key: value if key.startswith("W") else value.ravel() for key, value in snapshot(net).items()}
    model = bundle("fc_net", {key: value.astype(np.float32) for key, value in state.items()}, pipeline)
    architecture = {"num_layers": net.num_layers, "normalization": net.normalization}
    model = replace(model, config=model.config | architecture)
    _rebuild(model, pipeline)  # refuse now what the grader would refuse later
    save(name, model)


def evaluate(model: SavedModel, split: str) -> float:
    pipeline = pipeline_of(model)
    net = _rebuild(model, pipeline)
    return pipeline_accuracy(lambda X: net.loss(X).argmax(axis=1), pipeline, split)


def _rebuild(model: SavedModel, pipeline: Pipeline) -> FullyConnectedNet:
    if pipeline.features != "pixels":
        raise BadModel("This network must learn from the pixels, and its pipeline extracts features.")
    num_layers = model.integer("num_layers", 1, MAX_LAYERS)
    normalization = model.choice("normalization", NORMALIZATIONS)
    vectors = ["b"]
    if normalization:
        vectors += ["gamma", "beta"]
    if normalization == "batchnorm":
        vectors += ["running_mean", "running_var"]

    state = {}
    width = pipeline.width
    for layer in range(1, num_layers + 1):
        is_last = layer == num_layers
        state[f"W{layer}"] = model.array(f"W{layer}", (width, CLASSES if is_last else None))
        width = state[f"W{layer}"].shape[1]
        if width > MAX_WIDTH:
            raise BadModel(f"Layer {layer} has {width:,} units, and the limit is {MAX_WIDTH:,}.")
        for vector in ["b"] if is_last else vectors:
            state[f"{vector}{layer}"] = model.array(f"{vector}{layer}", (width,))
    if any(name.startswith("running_var") and value.min() < 0 for name, value in state.items()):
        raise BadModel("A running variance is negative. Check batchnorm_forward, and train again.")
    if (count := sum(value.size for value in state.values())) > MAX_WEIGHTS:
        raise BadModel(f"The network has {count:,} parameters, and the limit is {MAX_WEIGHTS:,}.")

    hidden_dims = [len(state[f"b{layer}"]) for layer in range(1, num_layers)]
    net = FullyConnectedNet(hidden_dims, pipeline.width, CLASSES, normalization=normalization)
    restore(net, state)
    return net
