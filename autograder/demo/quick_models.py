"""Trains Assignment 1's models briefly, on shapes. Run as a script, with a solved library on the path."""

import numpy as np

from cs231n_lib.classifiers.linear_classifier import LinearSVM, Softmax
from cs231n_lib.classifiers.neural_net import TwoLayerNet
from cs231n_lib.data import load_images
from cs231n_lib.features import hog_colour
from cs231n_lib.saved.linear import save_linear
from cs231n_lib.saved.pipeline import Pipeline
from cs231n_lib.saved.two_layer import save_two_layer


def train_net(X: np.ndarray, y: np.ndarray, hidden: int, std: float, learning_rate: float) -> TwoLayerNet:
    net = TwoLayerNet(X.shape[1], hidden, 10, std=std, dtype=np.float32)
    net.train(X, y, X[:100], y[:100], learning_rate, 0.9, 0.001, num_iters=900)
    return net


def main() -> None:
    np.random.seed(0)
    images, y = load_images("train")
    pixels = Pipeline(mean=images.mean(axis=0), scale=64.0, bias_column=True)
    X = pixels(images)
    for name, classifier, learning_rate in [("svm", LinearSVM(), 0.003), ("softmax", Softmax(), 0.02)]:
        for slowdown in (1, 3, 10):
            classifier.train(X, y, learning_rate / slowdown, reg=0.01, num_iters=150)
        save_linear(name, classifier, pixels)
    save_two_layer("two_layer", train_net(X, y, 64, 0.01, 0.25), pixels)

    rows = hog_colour(images)
    features = Pipeline(features="hog_colour", mean=rows.mean(axis=0), scale=rows.std(axis=0) + 1e-6)
    save_two_layer("features", train_net(features.transform(rows), y, 256, 0.05, 0.3), features)


if __name__ == "__main__":
    main()
