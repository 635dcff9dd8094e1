"""Activation functions."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.assignment2.affine import ANY_NEGATIVE_SIZE
from exercises.draw import away_from_zero, normal
from exercises.harness.calls import backward, forward

NOTEBOOK = "1_layers"


def elementwise_cases(
    rng: np.random.Generator, setting: str = "", values: tuple[float, ...] = ()
) -> Iterator[Case]:
    """`setting` is the activation's parameter, if it has one: the later cases give it these values."""
    with_zeros = away_from_zero(rng, (2, 7))
    with_zeros[:, 3] = 0
    huge = away_from_zero(rng, (3, 5))
    huge[0, :2] = 1000, -1000
    draws = [
        (away_from_zero(rng, (4, 6)), ""),
        (0.01 * away_from_zero(rng, (9,)), "one axis, and small values"),
        (with_zeros, "some values are zero"),
        (2 * away_from_zero(rng, (2, 3, 4, 5)), "four axes"),
        (huge, "some values are huge"),
    ]
    settings: list[dict[str, float]] = [{}] * (len(draws) - len(values))
    settings += [{setting: value} for value in values]
    for (x, note), extra in zip(draws, settings, strict=True):
        yield Case({"x": x, **extra}, note)


def with_upstream(cases: Callable[..., Iterator[Case]], rng: np.random.Generator) -> Iterator[Case]:
    for case in cases(rng):
        x = case.inputs["x"]
        # With no gradient arriving at a kink, any choice of slope there gives the same answer.
        yield Case(case.inputs | {"dout": rng.standard_normal(x.shape) * (x != 0)}, case.note)


def maxout_cases(rng: np.random.Generator, upstream: bool = False) -> Iterator[Case]:
    for N, M, k, shift, note in [
        (4, 5, 2, 0, ""),
        (2, 4, 3, 0, ""),
        (1, 3, 5, 0, "a batch of one"),
        (3, 2, 4, -9, "every value is negative"),
    ]:
        inputs: dict[str, Any] = {"x": rng.standard_normal((N, M * k)) + shift, "k": k}
        yield Case(inputs | (normal(rng, dout=(N, M)) if upstream else {}), note)


def pair(
    target: str,
    points: float,
    cases: Callable[..., Iterator[Case]],
    forward_mistakes: tuple[Mistake, ...],
    backward_mistakes: tuple[Mistake, ...],
    equivalent: tuple[dict[str, str], dict[str, str]] = ({}, {}),
    may_call: tuple[str, ...] = (),
) -> list[Exercise]:
    """The two passes of an elementwise activation. `may_call` names activations that it can be built from."""
    calls = tuple(f"{name}_{way}" for name in may_call for way in ("forward", "backward"))
    return [
        Exercise(
            f"{target}_forward",
            points,
            cases,
            forward,
            forward_mistakes,
            calls=calls[::2],
            equivalent=equivalent[0],
        ),
        Exercise(
            f"{target}_backward",
            points,
            partial(with_upstream, cases),
            backward("dx"),
            backward_mistakes,
            calls=calls,
            cache_from=f"{target.partition(':')[2]}_forward",
            equivalent=equivalent[1],
        ),
    ]


def no_upstream(edits: dict[str, str]) -> Mistake:
    hint = (
        "That is the layer's own slope. By the chain rule, it multiplies the gradient that arrives from "
        "above."
    )
    return Mistake("upstream gradient ignored", hint, edits)


def gated_by_upstream(edits: dict[str, str]) -> Mistake:
    hint = (
        "The slope depends on the sign of the forward pass's input, not on the sign of the gradient. A "
        "negative gradient passes through an active unit just as a positive one does."
    )
    return Mistake("gated by the gradient's sign", hint, edits)


def applied_twice(name: str, edits: dict[str, str]) -> Mistake:
    hint = f"The {name} is applied twice. Look at whether your cache holds the layer's input or its output."
    return Mistake("output taken for the input", hint, edits)


EITHER_SLOPE = "At exactly zero, either side's slope is right."
PIECES_MEET = "Both pieces are zero at zero."
CACHE_ONLY = "It changes only the cache, which the backward pass's exercise checks."
OVERFLOW = (
    "e^1000 overflows to infinity, and infinity divided by infinity, or times zero, is NaN. Arrange the "
    "formula so that no huge exponential reaches the result."
)

RELU = pair(
    "layers.relu:relu",
    1,
    elementwise_cases,
    (
        Mistake(
            "maximum along an axis",
            "np.max reduces an array along an axis. You need the function that compares value by value.",
            {"np.maximum(x, 0)": "np.max(x, 0)"},
        ),
        Mistake(
            "mask returned",
            "The output says only whether each value is positive. A positive value should pass through "
            "unchanged.",
            {"np.maximum(x, 0)": "1.0 * (x > 0)"},
        ),
        Mistake(
            "negative part kept",
            "This keeps the negative values and zeroes the positive ones. A ReLU does the opposite.",
            {"np.maximum": "np.minimum"},
        ),
    ),
    (
        no_upstream({"dout * (x > 0)": "1.0 * (x > 0)"}),
        gated_by_upstream({"(x > 0)": "(dout > 0)"}),
        Mistake(
            "multiplied by the output",
            "Where a ReLU is on, its slope is 1 however large the input is. The input only decides on or "
            "off.",
            {"(x > 0)": "np.maximum(x, 0)"},
        ),
        Mistake(
            "negative gradients blocked",
            "Negative gradients are lost even where x is positive. Only the sign of x decides what passes; "
            "the gradient itself may have either sign.",
            {"dout * (x > 0)": "np.maximum(dout * (x > 0), 0)"},
        ),
        Mistake(
            "nothing blocked",
            "Gradient gets through where the input was negative. If your cache holds the output, or an x "
            "that was changed in place, those entries are now exactly zero, and a test for 'below zero' "
            "misses them.",
            {"(x > 0)": "(np.maximum(x, 0) >= 0)"},
        ),
    ),
    equivalent=({}, {"x > 0 -> x >= 0": EITHER_SLOPE}),
)

LEAKY_RELU = pair(
    "layers.leaky:leaky_relu",
    0,
    partial(elementwise_cases, setting="slope", values=(0.2, 0.6, 0.1)),
    (
        Mistake(
            "slope fixed",
            "It is right only for the default slope. Use the argument.",
            {"slope * x": "0.01 * x"},
        ),
        Mistake(
            "negative part flipped",
            "A negative input should give a small NEGATIVE output: the graph is a line with one bend, not "
            "a V.",
            {"slope * x": "-slope * x"},
        ),
    ),
    (
        gated_by_upstream({"x > 0": "dout > 0"}),
        Mistake(
            "slope not multiplied",
            "On the negative side, too, the local slope has to multiply the gradient that arrives from "
            "above.",
            {"slope * dout": "slope"},
        ),
        Mistake(
            "slope fixed",
            "It is right only for the default slope. Pass the forward pass's slope along in the cache.",
            {"slope * dout": "0.01 * dout"},
        ),
    ),
    equivalent=(
        {"x > 0 -> x >= 0": PIECES_MEET, "(x, slope) -> (x, 0.01)": CACHE_ONLY},
        {"x > 0 -> x >= 0": EITHER_SLOPE},
    ),
    may_call=("relu",),
)

ELU = pair(
    "layers.leaky:elu",
    0,
    partial(elementwise_cases, setting="alpha", values=(0.5, 1.7, 0.3)),
    (
        Mistake(
            "alpha scales only the exponential",
            "The two pieces must meet at zero for every alpha, so alpha scales the whole negative piece.",
            {"alpha * np.expm1(np.minimum(x, 0))": "alpha * np.exp(np.minimum(x, 0)) - 1"},
        ),
        Mistake(
            "overflow",
            OVERFLOW,
            body="out = x * (x > 0) + alpha * (np.exp(x) - 1) * (x <= 0)\nreturn out, (out, alpha)",
        ),
    ),
    (
        Mistake(
            "output used as the slope",
            "On the negative side you multiply by the output. The constant in e^x - 1 vanishes in the "
            "derivative.",
            {"(out + alpha)": "out"},
        ),
        Mistake(
            "alpha missing",
            "On the negative side, the factor alpha in the function stays as a factor in its derivative.",
            {"(out + alpha)": "(out / alpha + 1)"},
        ),
    ),
    equivalent=(
        {
            "x > 0 -> x >= 0": PIECES_MEET,
            "np.minimum(x, 0) -> np.minimum(x, 1)": "That branch is not used where x is positive.",
            "(out, alpha) -> (out, 1.0)": CACHE_ONLY,
        },
        {"out > 0 -> out >= 0": EITHER_SLOPE},
    ),
    may_call=("relu",),
)

TANH = pair(
    "layers.saturating:tanh",
    1,
    elementwise_cases,
    (
        Mistake("overflow", OVERFLOW, {"np.tanh(x)": "(np.exp(x) - np.exp(-x)) / (np.exp(x) + np.exp(-x))"}),
        Mistake(
            "tangent",
            "That is the tangent of trigonometry. You want the hyperbolic one.",
            {"np.tanh": "np.tan"},
        ),
    ),
    (
        applied_twice("tanh", {"out**2": "np.tanh(out) ** 2"}),
        no_upstream({"dout * (1 - out**2)": "1 - out**2"}),
        Mistake(
            "the sigmoid's derivative",
            "That is the derivative of the sigmoid. The slope of tanh is 1 at zero, and the same at x and "
            "-x.",
            {"(1 - out**2)": "out * (1 - out)"},
        ),
    ),
)

SIGMOID = pair(
    "layers.saturating:sigmoid",
    0,
    elementwise_cases,
    (
        Mistake("overflow", OVERFLOW, {"(1 + np.tanh(x / 2)) / 2": "np.exp(x) / (1 + np.exp(x))"}),
        Mistake(
            "mirrored",
            "Your curve falls from 1 to 0, and the sigmoid rises. Look at the sign in the exponent.",
            {"1 + np.tanh": "1 - np.tanh"},
        ),
    ),
    (
        applied_twice("sigmoid", {"out = cache": "out = 1 / (1 + np.exp(-cache))"}),
        no_upstream({"dout * out": "out"}),
    ),
    may_call=("tanh",),
)

MAXOUT = [
    Exercise(
        "layers.maxout:maxout_forward",
        points=0,
        cases=maxout_cases,
        equivalent=ANY_NEGATIVE_SIZE,
        driver=forward,
        mistakes=(
            Mistake(
                "groups interleaved",
                "Your groups take every M-th column. In a reshape, neighbouring values end up along the "
                "LAST axis.",
                {"reshape(x.shape[0], -1, k)": "reshape(x.shape[0], k, -1).transpose(0, 2, 1)"},
            ),
            Mistake(
                "clipped at zero",
                "When a whole group is negative, so is its maximum. Zero is not one of the candidates.",
                {"groups.max(axis=2)": "groups.max(axis=2, initial=0)"},
            ),
        ),
    ),
    Exercise(
        "layers.maxout:maxout_backward",
        points=0,
        cases=partial(maxout_cases, upstream=True),
        driver=backward("dx"),
        cache_from="maxout_forward",
        mistakes=(
            Mistake(
                "gradient to the whole group",
                "Nudging a value that lost does not change the maximum. Only the winner has a gradient.",
                {"is_winner * dout": "np.ones(k) * dout"},
            ),
            no_upstream({"is_winner * dout[:, :, np.newaxis]": "1.0 * is_winner"}),
        ),
    ),
]

EXERCISES = [*RELU, *TANH, *SIGMOID, *LEAKY_RELU, *ELU, *MAXOUT]
