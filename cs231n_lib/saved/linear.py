"""A saved linear classifier, SVM or softmax: its weights W and its pipeline."""

import numpy as np

from cs231n_lib.classifiers.linear_classifier import LinearClassifier
from cs231n_lib.saved.format import BadModel, SavedModel, save
from cs231n_lib.saved.pipeline import CLASSES, Pipeline, bundle, pipeline_accuracy, pipeline_of


def save_linear(name: str, classifier: LinearClassifier, pipeline: Pipeline) -> None:
    """Save a trained classifier as models/NAME.npz, with the pipeline that made its training inputs."""
    if getattr(classifier, "W", None) is None:
        raise BadModel("There is no trained classifier to save. Train one first.")
    model = bundle("linear", {"W": np.asarray(classifier.W)}, pipeline)
    model.array("W", (pipeline.width, CLASSES))
    save(name, model)


def evaluate(model: SavedModel, split: str) -> float:
    pipeline = pipeline_of(model)
    classifier = LinearClassifier()
    classifier.W = model.array("W", (pipeline.width, CLASSES))
    return pipeline_accuracy(classifier.predict, pipeline, split)
