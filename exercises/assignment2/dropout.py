"""Dropout, and averaging over its masks at test time."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.assignment2.losses import ANY_SHIFT
from exercises.draw import away_from_zero, normal
from exercises.harness import dropout
from exercises.harness.calls import backward, forward

NOTEBOOK = "4_dropout"


def unchanged_case(rng: np.random.Generator) -> Case:
    return Case(normal(rng, x=(4, 6)) | {"dropout_param": {"mode": "test", "p": 0.3}}, "test mode")


def forward_cases(rng: np.random.Generator) -> Iterator[Case]:
    # No p is near a half, where keeping and dropping would look alike.
    for shape, settings, note in [
        ((40, 50), {"p": 0.8}, ""),
        ((9, 4, 7, 8), {"p": 0.15}, "four axes"),
        ((1, 2000), {"p": 0.2}, "a batch of one"),
        ((60, 30), {"p": 0.75, "seed": int(rng.integers(1000))}, "a seed"),
    ]:
        inputs = {"x": away_from_zero(rng, shape), "dropout_param": {"mode": "train", **settings}}
        yield Case(inputs, note, driver=dropout.forward_twice, judge=dropout.judge_forward, random=True)
    yield unchanged_case(rng)


def backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for shape, p, floor, note in [
        ((12, 15), 0.7, -np.inf, ""),
        ((3, 4, 5, 6), 0.25, -np.inf, "four axes"),
        ((1, 150), 0.4, -np.inf, "a batch of one"),
        ((14, 20), 0.6, 0, "half of x is zero"),
    ]:
        x, dout = np.maximum(away_from_zero(rng, shape), floor), away_from_zero(rng, shape)
        inputs = {"x": x, "dropout_param": {"mode": "train", "p": p}, "dout": dout}
        yield Case(inputs, note, driver=dropout.forward_and_back, judge=dropout.judge_backward, random=True)
    yield Case(unchanged_case(rng).inputs | normal(rng, dout=(4, 6)), "test mode")


def monte_carlo_cases(rng: np.random.Generator) -> Iterator[Case]:
    for samples, N, C, offset, note in [
        (5, 4, 3, 0, ""),
        (2, 1, 6, 0, "a batch of one"),
        (4, 4, 4, 0, "equal sizes, where the wrong axis still runs"),
        (6, 3, 5, 1000, "rows of scores far from zero"),
    ]:
        scores = 2 * rng.standard_normal((samples + 1, N, C)) + offset * np.linspace(1, -1, N)[:, np.newaxis]
        yield Case({"scores": scores, "num_samples": samples}, note)


EXERCISES = [
    Exercise(
        "layers.dropout:dropout_forward",
        points=2,
        cases=forward_cases,
        equivalent={
            "np.random.random(x.shape) < p -> np.random.random(x.shape) <= p": "No draw lands exactly on p."
        },
        driver=forward,
        mistakes=(
            Mistake(
                "p taken as the share to drop",
                "Here p is the probability of KEEPING a value. PyTorch's p means the opposite.",
                {"< p": ">= p", "keep / p": "keep / (1 - p)"},
            ),
            Mistake(
                "comparison reversed",
                "The mask keeps a share of 1 - p. How often is a uniform random number below p, and how "
                "often above?",
                {"< p": "> p"},
            ),
            Mistake(
                "not inverted",
                "Dropping values lowers the expected output. Make up for it while training, by scaling the "
                "survivors.",
                {"keep / p": "keep"},
            ),
            Mistake(
                "scaled at test time",
                "That is the original form of dropout. The inverted form scales while training, so that "
                "testing leaves x alone.",
                {"keep / p": "keep", "return x, None": "return x * p, None"},
            ),
            Mistake(
                "one mask for the batch",
                "Every example loses the same units. Each value needs a random number of its own.",
                {"random(x.shape)": "random(x.shape[1:])"},
            ),
            Mistake(
                "normal random numbers",
                "The share that is kept stays above a half however small p is. A random number falls below "
                "p with probability p only if it is uniform from 0 to 1, and randn is not.",
                {"random.random(x.shape)": "random.randn(*x.shape)"},
            ),
        ),
    ),
    Exercise(
        "layers.dropout:dropout_backward",
        points=1,
        cases=backward_cases,
        driver=backward("dx"),
        cache_from="dropout_forward",
        mistakes=(
            Mistake(
                "scale missing",
                "The forward pass scaled the values that it kept, so their gradients are scaled in the "
                "same way.",
                {"dout * mask": "dout * (mask != 0)"},
            ),
            Mistake(
                "scaled twice",
                "The gradient is scaled twice. Does the mask in your cache already hold the scale?",
                {"dout * mask": "dout * mask * mask"},
            ),
            Mistake(
                "mask not applied",
                "A dropped value had no effect on the output, so its gradient is zero.",
                {"dout * mask": "dout"},
            ),
            Mistake(
                "another mask",
                "The gradient passes through other units than this forward call kept. The mask must travel "
                "in the cache: do not draw it again, or store it in dropout_param, which other layers "
                "share.",
                {"dout * mask": "dout * np.random.permutation(mask.ravel()).reshape(mask.shape)"},
            ),
        ),
    ),
    Exercise(
        "monte_carlo:monte_carlo_average",
        points=1,
        cases=monte_carlo_cases,
        equivalent={"scores.max -> scores.min": ANY_SHIFT},
        driver=dropout.average_samples,
        mistakes=(
            Mistake(
                "scores averaged",
                "You take the softmax of the mean scores. Softmax is not linear: turn each sample into "
                "probabilities first, and average those.",
                {
                    "return samples.mean(axis=0),": "mean = scores.mean(axis=0)\n"
                    "e = np.exp(mean - mean.max(axis=1, keepdims=True))\n"
                    "return e / e.sum(axis=1, keepdims=True),"
                },
            ),
            Mistake(
                "one sample reused",
                "All your samples are the same. Each needs a call of its own.",
                {"[sample_scores() for _ in range(num_samples)]": "[sample_scores()] * num_samples"},
            ),
            Mistake(
                "variance returned",
                "The spread is the standard deviation, in the same units as the probabilities. Yours is "
                "its square.",
                {"samples.std": "samples.var"},
            ),
            Mistake(
                "no shift",
                "e^1000 overflows. As in softmax_loss, shift each row of scores before you exponentiate.",
                {" - scores.max(axis=2, keepdims=True)": ""},
            ),
        ),
    ),
]
