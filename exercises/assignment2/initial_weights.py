"""The constructors of the fully connected networks, and the two rules for the scale of initial weights."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.harness.calls import returns
from exercises.harness.initial_weights import construct, judge_params, judge_rule

NOTEBOOK = "1_layers"
VECTORS = tuple(f"params['{name}{layer}']" for name in ("b", "gamma", "beta") for layer in range(1, 5))


def two_layer_cases(rng: np.random.Generator) -> Iterator[Case]:
    for D, H, C, low in [(70, 50, 40, 0.001), (30, 90, 25, 0.02), (45, 60, 80, 0.1)]:
        sizes = {"input_dim": D, "hidden_dim": H, "num_classes": C}
        yield Case(sizes | {"weight_scale": round(low * rng.uniform(1, 2), 4)}, random=True)


def deep_cases(rng: np.random.Generator) -> Iterator[Case]:
    for hidden_dims, normalization, low in [
        ([60], None, 0.1),
        ([50, 70, 45], None, 0.002),
        ([55, 65], "batchnorm", 0.03),
        ([45, 60, 50], "layernorm", 0.05),
    ]:
        inputs = {
            "hidden_dims": hidden_dims,
            "input_dim": 42,
            "num_classes": 35,
            "normalization": normalization,
        }
        yield Case(inputs | {"weight_scale": round(low * rng.uniform(1, 2), 4)}, random=True)


def rule_cases(rng: np.random.Generator) -> Iterator[Case]:
    """The fans differ enough for each wrong formula to give a standard deviation of its own."""
    for fan_in, fan_out in [(60, 300), (400, 50), (4, 4000), (3000, 3)]:
        yield Case({"fan_in": fan_in, "fan_out": fan_out}, random=True)


UNIFORM = (
    "The weights are all positive. np.random.rand is uniform from 0 to 1; you want a normal distribution."
)
UNSCALED = "The weights have a standard deviation of 1, whatever weight_scale is."
NO_ROOT = (
    "The formula gives the variance. Multiplying random numbers by c multiplies their variance by c squared."
)

EXERCISES = [
    Exercise(
        "classifiers.fc_net:TwoLayerNet.__init__",
        points=1,
        cases=two_layer_cases,
        driver=construct,
        judge=judge_params,
        qualified=True,
        loose_axes=VECTORS,
        mistakes=(
            Mistake(
                "uniform weights",
                UNIFORM,
                {"randn(input_dim": "rand(input_dim", "randn(hidden": "rand(hidden"},
            ),
            Mistake(
                "scale ignored",
                UNSCALED,
                {'"W1"] = weight_scale * ': '"W1"] = ', '"W2"] = weight_scale * ': '"W2"] = '},
            ),
            Mistake(
                "scale taken as a variance",
                "weight_scale is the standard deviation itself, so it needs no square root.",
                {
                    '"W1"] = weight_scale': '"W1"] = weight_scale**0.5',
                    '"W2"] = weight_scale': '"W2"] = weight_scale**0.5',
                },
            ),
            Mistake(
                "biases of one",
                "Biases start at zero. The random weights are enough to make the units differ.",
                {
                    "np.zeros(hidden_dim)": "np.ones(hidden_dim)",
                    "np.zeros(num_classes)": "np.ones(num_classes)",
                },
            ),
        ),
    ),
    Exercise(
        "classifiers.fc_net:FullyConnectedNet.__init__",
        points=2,
        cases=deep_cases,
        driver=construct,
        judge=judge_params,
        loose_axes=VECTORS,
        mistakes=(
            Mistake("uniform weights", UNIFORM, {"randn": "rand"}),
            Mistake("scale ignored", UNSCALED, {"weight_scale * ": ""}),
            Mistake(
                "no output layer",
                "The last layer is missing. There is one more affine layer than there are hidden layers.",
                {"self.num_layers + 1": "self.num_layers"},
            ),
            Mistake(
                "scores normalised",
                "Only hidden layers are normalised, so the last layer has no scale or shift.",
                {"normalization and i < self.num_layers": "normalization"},
            ),
            Mistake(
                "layer norm forgotten",
                "Layer norm has a scale and a shift for each unit, just as batch norm does.",
                {"if normalization and": 'if normalization == "batchnorm" and'},
            ),
            Mistake(
                "scales of zero",
                "With gamma at zero, a layer puts out the same thing for every input. It should start by "
                "passing the standardised values on unchanged.",
                {"np.ones": "np.zeros"},
            ),
        ),
    ),
    Exercise(
        "initialization:xavier_init",
        points=1,
        cases=rule_cases,
        driver=returns("weights"),
        judge=partial(judge_rule, "xavier"),
        mistakes=(
            Mistake("no square root", NO_ROOT, {"np.sqrt": ""}),
            Mistake("uniform weights", UNIFORM, {"randn": "rand"}),
            Mistake(
                "half the variance",
                "The variance is half of what it should be. It is one over the MEAN of the two fans, not "
                "their sum.",
                {"2 / (": "1 / ("},
            ),
        ),
    ),
    Exercise(
        "initialization:he_init",
        points=1,
        cases=rule_cases,
        driver=returns("weights"),
        judge=partial(judge_rule, "he"),
        mistakes=(
            Mistake("no square root", NO_ROOT, {"np.sqrt": ""}),
            Mistake(
                "half the variance",
                "The variance is half of what it should be. A ReLU zeroes half of its inputs, and the "
                "weights have to make up for it.",
                {"2 / fan_in": "1 / fan_in"},
            ),
            Mistake(
                "fan-out used",
                "A unit's output is a sum with one term for each of its INPUTS, so their number sets the "
                "scale.",
                {"2 / fan_in": "2 / fan_out"},
            ),
        ),
    ),
]
