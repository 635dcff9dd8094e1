"""The loss of the network of any depth. Three notebooks build it up, and the last of them grades it."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.assignment2 import network_cases as shared
from exercises.assignment2.network_cases import network
from exercises.harness.fc_net import deep_loss, dropout_runs, judge_dropout

NOTEBOOK = "4_dropout"


def dropout_case(rng: np.random.Generator, N: int, normalization: str | None, keep: float, note: str) -> Case:
    """Small weights and large shifts keep every ReLU on, whatever is dropped."""
    params = {}
    for layer, (fan_in, width) in enumerate([(5, 26), (26, 22)], 1):
        params[f"W{layer}"] = rng.uniform(0.01, 0.1, (fan_in, width))
        params[f"b{layer}"] = rng.uniform(1, 2, width)
        if normalization:
            params[f"gamma{layer}"] = rng.uniform(0.2, 0.4, width)
            params[f"beta{layer}"] = rng.uniform(2.5, 3.5, width)
    params |= {"W3": rng.uniform(-0.05, 0.05, (22, 4)), "b3": rng.uniform(-0.5, 0.5, 4)}
    batch = {"X": rng.uniform(0.2, 2, (N, 5)), "y": rng.permutation(4)[:N]}
    inputs = batch | {"params": params, "normalization": normalization, "keep": keep}
    return Case(inputs, note, driver=dropout_runs, judge=judge_dropout, random=True)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    # The notebooks pick cases by the words "plain" and "normalised" in these notes.
    yield Case(network(rng, (6, 5), [8, 7, 4], 0.3) | {"y": None}, "plain, no labels")
    yield Case(network(rng, (1, 2, 3, 2), [9, 5], 0.0), "plain, one hidden layer and a batch of one")
    yield Case(network(rng, (5, 4), [7, 8, 6, 3], 0.4), "plain, regularised")
    yield Case(network(rng, (4, 3), [6] * 10 + [5], 0.01), "plain, eleven layers")
    for shape, widths, reg, normalization in [
        ((7, 5), [6, 8, 4], 0.0, "batchnorm"),
        ((5, 4), [7, 7, 7, 3], 0.2, "batchnorm"),
        ((4, 6), [9, 7, 5], 0.3, "layernorm"),
    ]:
        inputs = network(rng, shape, widths, reg, normalized=True) | {"normalization": normalization}
        yield Case(inputs, f"normalised by {normalization}")
    yield Case(network(rng, (6, 5), [9, 7, 4], 0.0) | {"y": None, "keep": 0.4}, "dropout, no labels")
    yield dropout_case(rng, 1, None, 0.7, "dropout")
    yield dropout_case(rng, 1, "layernorm", 0.65, "dropout with layernorm")
    yield dropout_case(rng, 3, "batchnorm", 0.35, "dropout with batchnorm")


DROP = "if self.use_dropout:\n        h,"
UNDROP = "if self.use_dropout:\n        dh ="

EXERCISES = [
    Exercise(
        "classifiers.fc_net:FullyConnectedNet.loss",
        points=5,
        cases=cases,
        driver=deep_loss,
        calls=(
            "FullyConnectedNet.__init__",
            *shared.PLAIN_LAYERS,
            *("batchnorm_forward", "batchnorm_backward", "batchnorm_backward_alt"),
            *("layernorm_forward", "layernorm_backward", "dropout_forward", "dropout_backward"),
        ),
        loose_axes=(*shared.vector_gradients(11), "bn_params[0]['running_mean']"),
        mistakes=(
            Mistake("half missing from the loss", shared.NO_HALF, {"0.5 * self.reg": "self.reg"}),
            Mistake(
                "penalty missing from the gradients", shared.NO_PENALTY_GRADIENT, {"+= self.reg * W": "+= 0"}
            ),
            Mistake(
                "penalty's gradient doubled",
                shared.PENALTY_GRADIENT_DOUBLED,
                {"+= self.reg * W": "+= 2 * self.reg * W"},
            ),
            Mistake(
                "last layer not regularised",
                "The penalty leaves out the last layer's weights. It covers every weight matrix.",
                {"range(1, last + 1)": "range(1, last)"},
            ),
            Mistake(
                "ReLU on the scores",
                "The last layer is affine alone. Scores must be free to go negative.",
                {
                    "if y is None:": "scores, top_cache = layers.relu_forward(scores)\nif y is None:",
                    "affine_backward(dscores,": "affine_backward(layers.relu_backward(dscores, top_cache),",
                },
            ),
            Mistake(
                "normalisation ignored",
                "The network computes the same thing whatever self.normalization is. When it is set, each "
                "hidden layer normalises between its affine layer and its ReLU, and gamma and beta get "
                "gradients.",
                {
                    "if self.normalization:\n        norm_args": "if False:\n        norm_args",
                    "if self.normalization:\n        if self": "if False:\n        if self",
                },
            ),
            Mistake(
                "batch norm in place of layer norm",
                'With normalization="layernorm", the network still uses batch norm.',
                {
                    "layers.layernorm_forward": "layers.batchnorm_forward",
                    "layers.layernorm_backward": "layers.batchnorm_backward",
                },
            ),
            Mistake(
                "running statistics thrown away",
                "At test time the batch norms use the batch's own statistics. Pass each one its dict from "
                "self.bn_params, which carries the mode and the running averages from call to call.",
                {"self.bn_params[i - 1]": '{"mode": "train"}'},
            ),
            Mistake(
                "dropout ignored",
                "No hidden unit is ever dropped. When self.use_dropout is true, dropout follows each ReLU.",
                {DROP: "if False:\n        h,", UNDROP: "if False:\n        dh ="},
            ),
            Mistake(
                "dropout skipped going backward",
                "A dropped unit had no effect on the loss, so no gradient may pass through it. Each "
                "dropout needs its backward pass.",
                {UNDROP: "if False:\n        dh ="},
            ),
        ),
    ),
]
