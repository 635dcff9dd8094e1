"""Naive convolution."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.draw import normal
from exercises.harness.calls import backward, forward

NOTEBOOK = "5_convolution"

# What is special, x's shape, w's shape, stride, pad, and the output's height and width.
LAYERS = [
    ("padding that keeps the size", (2, 3, 5, 5), (4, 3, 3, 3), 1, 1, (5, 5)),
    ("no padding", (2, 3, 7, 8), (4, 3, 3, 3), 1, 0, (5, 6)),
    ("a stride of 2", (3, 2, 8, 10), (4, 2, 4, 4), 2, 1, (4, 5)),
    ("a filter that is not square", (2, 4, 5, 9), (3, 4, 3, 4), 3, 2, (3, 4)),
    ("1x1 filters", (2, 5, 3, 7), (6, 5, 1, 1), 2, 0, (2, 4)),
    ("one image, one channel and one filter", (1, 1, 4, 6), (1, 1, 3, 2), 1, 3, (8, 11)),
]
RESHAPES = dict.fromkeys(["-1 -> -2", "-1 -> -2 #2"], "reshape infers any negative size")


def forward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, x, w, stride, pad, _ in LAYERS:
        yield Case(normal(rng, x=x, w=w, b=w[:1]) | {"conv_param": {"stride": stride, "pad": pad}}, note)


def backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case, (_, x, w, _, _, size) in zip(forward_cases(rng), LAYERS, strict=True):
        yield Case(case.inputs | normal(rng, dout=(x[0], w[0], *size)), case.note)


EXERCISES = [
    Exercise(
        "layers.conv:conv_forward_naive",
        3,
        forward_cases,
        forward,
        calls=("conv_output_shape",),
        barred=("fast_layers",),
        equivalent=RESHAPES | {"np.zeros -> np.ones": "every entry is overwritten"},
        mistakes=(
            Mistake(
                "filter flipped",
                "Your filters are turned by 180 degrees, as in a signal-processing convolution. In a "
                "ConvNet the filter's top left weight meets the window's top left pixel.",
                {"w.reshape(F, -1)": "w[:, :, ::-1, ::-1].reshape(F, -1)"},
            ),
            Mistake(
                "stride ignored",
                "The output has the right size, but neighbouring outputs read windows only one pixel apart. "
                "Where does the window of output (i, j) begin?",
                {"i * stride, j * stride": "i, j"},
            ),
            Mistake("bias forgotten", "Each filter adds its bias to every one of its outputs.", {" + b": ""}),
            Mistake(
                "bias inside the sum",
                "The bias is added once for each weight. Finish the sum over the window first, then add it "
                "once.",
                {" + b": " + b * filters.shape[1]"},
            ),
            Mistake(
                "bias for each channel",
                "The bias is added once for each input channel. Finish the sum over channels, then add it "
                "once.",
                {" + b": " + b * x.shape[1]"},
            ),
            Mistake(
                "padding is not zero",
                "Only the border is wrong: the padding must be zeros, not copies of the image's edge.",
                {"(pad, pad)))": "(pad, pad)), mode='edge')"},
            ),
        ),
    ),
    Exercise(
        "layers.conv:conv_backward_naive",
        3,
        backward_cases,
        backward("dx", "dw", "db"),
        cache_from="conv_forward_naive",
        calls=("conv_output_shape",),
        barred=("fast_layers",),
        loose_axes=("db",),
        equivalent=RESHAPES,
        mistakes=(
            Mistake(
                "crop fails without padding",
                "A slice that ends at -pad is empty when pad is 0, because -0 is 0.",
                {"pad:bottom, pad:right": "pad:-pad, pad:-pad"},
            ),
            Mistake(
                "padding left on dx",
                "dx must have the shape of x. The zeros around the image are no inputs, so drop their "
                "gradient.",
                {"dpadded[:, :, pad:bottom, pad:right]": "dpadded"},
            ),
            Mistake(
                "crop ends too early",
                "dx is too small by the padding. The image begins pad pixels into the padded array, so it "
                "also ends pad pixels later than its own height and width.",
                {"pad:bottom, pad:right": "pad : bottom - pad, pad : right - pad"},
            ),
            Mistake(
                "crop fixed at one pixel",
                "The border that you remove from dx must be as wide as this call's padding, which is not "
                "always 1.",
                {"pad:bottom, pad:right": "1:-1, 1:-1"},
            ),
            Mistake(
                "stride ignored",
                "The backward pass must visit the very windows that the forward pass did, a stride apart.",
                {"i * stride, j * stride": "i, j"},
            ),
            Mistake(
                "dx overwritten",
                "A pixel lies in several windows and affects the loss through each of them. Its gradient is "
                "the sum of what they all send back, not the last.",
                {"WW] += ": "WW] = "},
            ),
            Mistake(
                "dw overwritten",
                "The same filter is used at every position, so every position contributes to its gradient.",
                {"dw += ": "dw = "},
            ),
            Mistake(
                "db averaged over the batch",
                "dout already carries the loss's division by N. A bias is added to every output of its "
                "filter in every image, so it collects all of their gradients.",
                {"(0, 2, 3))": "(0, 2, 3)) / N"},
            ),
        ),
    ),
]
