"""A saved `neural_net.TwoLayerNet`: its parameters and its pipeline."""

import numpy as np

from cs231n_lib.classifiers.neural_net import TwoLayerNet
from cs231n_lib.saved.format import BadModel, SavedModel, save
from cs231n_lib.saved.pipeline import CLASSES, Pipeline, bundle, pipeline_accuracy, pipeline_of

MAX_HIDDEN = 4_096


def save_two_layer(name: str, net: TwoLayerNet, pipeline: Pipeline) -> None:
    """Save a trained network as models/NAME.npz, with the pipeline that made its training inputs."""
    if not hasattr(net, "params"):
        raise BadModel("There is no trained network to save. Train one first.")
    biases = {bias: np.ravel(net.params[bias]) for bias in ("b1", "b2")}  # an update may have made them rows
    params = _parameters(bundle("two_layer", net.params | biases, pipeline), pipeline)
    save(name, bundle("two_layer", params, pipeline))


def evaluate(model: SavedModel, split: str) -> float:
    pipeline = pipeline_of(model)
    net = TwoLayerNet(1, 1, CLASSES)  # the sizes are those of the parameters that replace its own
    net.params = _parameters(model, pipeline)
    return pipeline_accuracy(net.predict, pipeline, split)


def _parameters(model: SavedModel, pipeline: Pipeline) -> dict[str, np.ndarray]:
    hidden = model.array("W1", (pipeline.width, None)).shape[1]
    if hidden > MAX_HIDDEN:
        raise BadModel(f"The network has {hidden:,} hidden units, and the limit is {MAX_HIDDEN:,}.")
    shapes = {"W1": (pipeline.width, hidden), "b1": (hidden,), "W2": (hidden, CLASSES), "b2": (CLASSES,)}
    return {name: model.array(name, shape) for name, shape in shapes.items()}
