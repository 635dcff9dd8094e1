"""The loss of the two-layer network that is built from layers."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.assignment2 import network_cases as shared
from exercises.assignment2.network_cases import network
from exercises.harness.fc_net import two_layer_loss

NOTEBOOK = "1_layers"


def cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(network(rng, (6, 5), [8, 4], 0.3) | {"y": None}, "no labels")
    yield Case(network(rng, (5, 6), [9, 3], 0.0), "no regularisation")
    yield Case(network(rng, (7, 4), [6, 5], 0.7))
    yield Case(network(rng, (5, 2, 3, 4), [7, 6], 0.05), "examples with three axes")
    yield Case(network(rng, (1, 5), [12, 4], 1.5), "a batch of one")


EXERCISES = [
    Exercise(
        "classifiers.fc_net:TwoLayerNet.loss",
        points=3,
        cases=cases,
        driver=two_layer_loss,
        qualified=True,
        calls=("fc_net.TwoLayerNet.__init__", *shared.PLAIN_LAYERS),
        loose_axes=shared.vector_gradients(2),
        mistakes=(
            Mistake(
                "penalty without its half",
                shared.NO_HALF,
                {
                    "0.5 * self.reg": "self.reg",
                    "self.reg * W1": "2 * self.reg * W1",
                    "self.reg * W2": "2 * self.reg * W2",
                },
            ),
            Mistake("half missing from the loss", shared.NO_HALF, {"0.5 * self.reg": "self.reg"}),
            Mistake(
                "penalty missing from the gradients",
                shared.NO_PENALTY_GRADIENT,
                {" + self.reg * W1": "", " + self.reg * W2": ""},
            ),
            Mistake(
                "penalty's gradient doubled",
                shared.PENALTY_GRADIENT_DOUBLED,
                {"self.reg * W1": "2 * self.reg * W1", "self.reg * W2": "2 * self.reg * W2"},
            ),
            Mistake(
                "biases regularised",
                "Only the weights are penalised. A bias does not make the output more sensitive to the "
                "input.",
                {
                    "np.sum(W2**2))": "np.sum(W2**2) + b1 @ b1 + b2 @ b2)",
                    '"b1": db1': '"b1": db1 + self.reg * b1',
                    '"b2": db2': '"b2": db2 + self.reg * b2',
                },
            ),
            Mistake(
                "ReLU on the scores",
                "The last layer has no ReLU. Scores must be free to go negative, or a class at zero cannot "
                "learn.",
                {
                    "if y is None:": "scores, last_cache = layers.relu_forward(scores)\nif y is None:",
                    "affine_backward(dscores,": "affine_backward(layers.relu_backward(dscores, last_cache),",
                },
            ),
            Mistake(
                "ReLU skipped going backward",
                "Every layer of the forward pass needs its backward pass, in the opposite order. The first "
                "layer's gradients are those of a network with no ReLU.",
                {"layers.relu_backward(dhidden, relu_cache)": "dhidden"},
            ),
        ),
    ),
]
