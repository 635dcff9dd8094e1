"""Naive max and average pooling."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.draw import away_from_zero, normal
from exercises.harness.calls import backward, forward
from exercises.harness.convolution import shared_ties

NOTEBOOK = "5_convolution"

# What is special, x's shape, the window, the stride, and the output's height and width.
LAYERS = [
    ("2x2 windows that tile the image", (2, 3, 8, 8), (2, 2), 2, (4, 4)),
    ("windows that overlap", (2, 3, 9, 11), (3, 3), 2, (4, 5)),
    ("a window that is not square", (3, 2, 5, 8), (2, 4), 1, (4, 5)),
    ("gaps between the windows", (2, 4, 11, 6), (3, 2), 4, (3, 2)),
    ("one image, and one window over all of it", (1, 3, 4, 5), (4, 5), 1, (1, 1)),
]


def pool_param(window: tuple[int, int], stride: int) -> dict[str, dict[str, int]]:
    return {"pool_param": {"pool_height": window[0], "pool_width": window[1], "stride": stride}}


def forward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, shape, window, stride, _ in LAYERS:
        # Distinct values, far enough apart for np.isclose, and all negative in the first channel.
        size = int(np.prod(shape))
        x = (8 * (rng.permutation(size) + rng.uniform(0, 0.5, size)) / size - 4).reshape(shape)
        x[:, 0] -= 5
        yield Case({"x": x} | pool_param(window, stride), note)


def backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case, (_, shape, _, _, size) in zip(forward_cases(rng), LAYERS, strict=True):
        yield Case(case.inputs | normal(rng, dout=(*shape[:2], *size)), case.note)


def max_backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from backward_cases(rng)
    x = rng.integers(0, 4, (2, 3, 8, 10)).astype(np.float64)
    x[0, 0, :2, :2] = 0  # as after a ReLU
    x[0, 1, :2, :2] = [[1, 3], [3, 2]]  # the first maximal row and the first maximal column miss both
    inputs = {"x": x} | pool_param((2, 2), 2) | {"dout": away_from_zero(rng, (2, 3, 4, 5))}
    yield Case(inputs, "tied maxima", judge=shared_ties)


STRIDE_IGNORED = Mistake(
    "stride ignored",
    "Neighbouring outputs read windows only one pixel apart. Where does the window of output (i, j) begin?",
    {"i * stride, j * stride": "i, j"},
)
WINDOW_AS_STRIDE = Mistake(
    "window size used as stride",
    "Your windows move by their own size. That is the usual setting, but the stride is a separate number, "
    "and windows may overlap or leave gaps.",
    {"i * stride, j * stride": "i * height, j * width"},
)
SQUARE_WINDOW = Mistake(
    "window taken as square",
    "A window has a height and a width, which may differ.",
    {"left + width": "left + height"},
)
OVERWRITTEN = (
    "Where windows overlap, a pixel can reach the loss through several outputs. Their gradients add up."
)

EXERCISES = [
    Exercise(
        "layers.pooling:max_pool_forward_naive",
        1,
        forward_cases,
        forward,
        calls=("conv_output_shape",),
        barred=("fast_layers",),
        equivalent={"np.zeros -> np.ones": "every entry is overwritten"},
        mistakes=(
            STRIDE_IGNORED,
            SQUARE_WINDOW,
            Mistake(
                "maximum across channels",
                "Pooling treats every channel on its own. The maximum runs over a window's rows and columns "
                "only.",
                {"axis=(2, 3))": "axis=(1, 2, 3))[:, None]"},
            ),
            Mistake(
                "maximum starts from zero",
                "A window whose values are all negative has a negative maximum. Does your search begin at "
                "zero?",
                {"axis=(2, 3))": "axis=(2, 3), initial=0)"},
            ),
        ),
    ),
    Exercise(
        "layers.pooling:max_pool_backward_naive",
        2,
        max_backward_cases,
        backward("dx"),
        cache_from="max_pool_forward_naive",
        calls=("conv_output_shape",),
        barred=("fast_layers",),
        mistakes=(
            Mistake("gradient overwritten", OVERWRITTEN, {"] += dout": "] = dout"}),
            Mistake(
                "window overwritten",
                "Writing a whole window of dx, zeros included, wipes out what an overlapping window put "
                "there. " + OVERWRITTEN,
                {"    row,": "    dx[n, c, top : top + height, left : left + width] = 0\n    row,"},
            ),
            Mistake(
                "position within the window",
                "The maximum's row and column count from the window's corner, and dx counts from the "
                "image's.",
                {"top + row, left + column": "row, column"},
            ),
            Mistake(
                "gradient times the maximum",
                "The output is the maximum itself, so its slope with respect to that pixel is 1, whatever "
                "the value.",
                {"dout[n, c, i, j]": "dout[n, c, i, j] * window.max()"},
            ),
            Mistake(
                "upstream gradient dropped",
                "You have marked the winners. By the chain rule, each also takes its window's entry of dout.",
                {"+= dout[n, c, i, j]": "+= 1"},
            ),
        ),
    ),
    Exercise(
        "layers.pooling:avg_pool_forward_naive",
        1,
        forward_cases,
        forward,
        calls=("conv_output_shape", "conv_forward_naive"),
        barred=("fast_layers",),
        equivalent={"np.zeros -> np.ones": "every entry is overwritten"},
        mistakes=(
            STRIDE_IGNORED,
            SQUARE_WINDOW,
            Mistake(
                "sum for mean",
                "The outputs are too large by the number of values in a window.",
                {"window.mean": "window.sum"},
            ),
            Mistake(
                "still the maximum",
                "This is max pooling. Here every value of a window counts equally.",
                {"window.mean": "window.max"},
            ),
        ),
    ),
    Exercise(
        "layers.pooling:avg_pool_backward_naive",
        1,
        backward_cases,
        backward("dx"),
        cache_from="avg_pool_forward_naive",
        calls=("conv_output_shape", "conv_forward_naive", "conv_backward_naive"),
        barred=("fast_layers",),
        mistakes=(
            Mistake("gradient overwritten", OVERWRITTEN, {"] += dout": "] = dout"}),
            WINDOW_AS_STRIDE,
            Mistake(
                "not divided",
                "If one pixel grows by 1, by how much does its window's mean grow?",
                {" / (height * width)": ""},
            ),
            Mistake(
                "divided by the stride",
                "A mean divides by the number of values in the window, however far apart the windows are.",
                {"(height * width)": "stride**2"},
            ),
        ),
    ),
]
