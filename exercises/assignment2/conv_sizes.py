"""Output size, parameter count and receptive field."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.harness.calls import returns
from exercises.harness.convolution import whole_numbers

NOTEBOOK = "5_convolution"


def shape_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, window, stride, pad, left_over in [
        ("padding that keeps the size", (5, 5), 1, 2, (0, 0)),
        ("no padding, and a filter that is not square", (3, 6), 1, 0, (0, 0)),
        ("a stride of 2", (4, 3), 2, 1, (0, 0)),
        ("rows and columns are left over", (3, 5), 4, 3, (3, 1)),
        ("a 1x1 filter with a stride", (1, 1), 3, 0, (1, 2)),
    ]:
        steps = rng.integers(4, 15), rng.integers(20, 40)
        H, W = (
            int(k + n * stride + rest - 2 * pad) for k, n, rest in zip(window, steps, left_over, strict=True)
        )
        inputs = {"input_shape": (int(rng.integers(2, 5)), H, W), "num_filters": int(rng.integers(45, 99))}
        yield Case(inputs | {"filter_shape": window, "stride": stride, "pad": pad}, note)


def count_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, channels, window in [
        ("a colour image", 3, (5, 5)),
        ("a 1x1 filter", int(rng.integers(60, 99)), (1, 1)),
        ("a filter that is not square", int(rng.integers(4, 10)), (2, 7)),
        ("one channel", 1, (4, 3)),
    ]:
        shape = (channels, int(rng.integers(10, 20)), int(rng.integers(20, 30)))
        yield Case(
            {"input_shape": shape, "num_filters": int(rng.integers(30, 60)), "filter_shape": window}, note
        )


def field_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, strides in [
        ("one layer", [2]),
        ("no strides", [1, 1, 1]),
        ("a stride in the first layer", [3, 1]),
        ("strides in several layers", [1, 2, 1, 3, 1]),
        ("a stride in every layer", [4, 2, 3]),
    ]:
        yield Case({"layers": [(int(rng.integers(4, 12)), stride) for stride in strides]}, note)
    yield Case({"layers": [(int(rng.integers(3, 12)), 1), (1, 2), (3, 1), (1, 1)]}, "1x1 filters")


EXERCISES = [
    Exercise(
        "layers.conv_sizes:conv_output_shape",
        1,
        shape_cases,
        returns("channels", "height", "width"),
        judge=whole_numbers,
        mistakes=(
            Mistake(
                "true division",
                "In Python, / gives a float even when it divides exactly. A filter can only stop a whole "
                "number of times, and a step that would take it off the image does not count.",
                {"HH) // stride": "HH) / stride", "WW) // stride": "WW) / stride"},
            ),
            Mistake(
                "padding counted once",
                "The zeros go on both sides of each axis: above and below, left and right.",
                {"H + 2 * pad": "H + pad", "W + 2 * pad": "W + pad"},
            ),
            Mistake(
                "first position not counted",
                "You count the steps that the filter takes. It also gives an output where it starts: try a "
                "filter that is exactly as large as the image.",
                {"H_out = 1 + ": "H_out = ", "W_out = 1 + ": "W_out = "},
            ),
            Mistake(
                "input channels kept",
                "Each filter spans all the input's channels and makes one map. So what sets the output's "
                "depth?",
                {"return num_filters": "return input_shape[0]"},
            ),
            Mistake(
                "filter taken as square",
                "The filter's height limits its steps down, and its width limits its steps across.",
                {"pad - WW": "pad - HH"},
            ),
        ),
    ),
    Exercise(
        "layers.conv_sizes:conv_parameter_count",
        1,
        count_cases,
        returns("count"),
        tolerance=1e-9,
        mistakes=(
            Mistake(
                "biases forgotten",
                "You have counted the weights. What else does a filter learn?",
                {" + 1": ""},
            ),
            Mistake(
                "depth forgotten",
                "A filter is small in height and width, but reaches through every channel of its input.",
                {"C * HH": "HH"},
            ),
            Mistake(
                "one bias in all",
                "Each filter has a bias of its own, which all its positions share.",
                {"WW + 1)": "WW) + 1"},
            ),
            Mistake(
                "a bias for each channel",
                "A filter sums over all the input's channels and then adds a single bias.",
                {"C * HH * WW + 1": "C * HH * WW + C"},
            ),
        ),
    ),
    Exercise(
        "layers.conv_sizes:receptive_field",
        1,
        field_cases,
        returns("field"),
        mistakes=(
            Mistake(
                "strides ignored",
                "After a layer with a stride, neighbouring units lie several pixels apart, so each further "
                "unit in a window widens the view by more than one pixel.",
                {"spacing *= stride": "pass"},
            ),
            Mistake(
                "own stride counted",
                "A layer's stride moves its windows apart but does not widen any one of them. It matters "
                "only to the layers that come after.",
                {"(size - 1) * spacing": "(size - 1) * spacing * stride"},
            ),
            Mistake(
                "only the last stride counts",
                "Strides compound: after two layers of stride 2, neighbouring units are four pixels apart.",
                {"spacing *= stride": "spacing = stride"},
            ),
            Mistake(
                "layers in reverse",
                "Your rule takes the layers in the opposite order. A stride near the image stretches every "
                "later window, and a stride in the last layer stretches none.",
                {"in layers": "in reversed(layers)"},
            ),
            Mistake(
                "overlap counted twice",
                "The first unit in a window brings the field that you already have. Only the others widen "
                "it.",
                {"(size - 1)": "size"},
            ),
        ),
    ),
]
