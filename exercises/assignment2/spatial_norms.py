"""Spatial batch normalisation and group normalisation."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.draw import away_from_zero, normal
from exercises.harness.calls import backward, forward
from exercises.harness.convolution import batches_in_turn

NOTEBOOK = "5_convolution"
BATCH_NORM = ("batchnorm_forward", "batchnorm_backward", "batchnorm_backward_alt")
RESHAPE = {"-1 -> -2": "reshape infers any negative size"}
ANY_NORM = (*BATCH_NORM, "layernorm_forward", "layernorm_backward")
FLAT_GRADIENTS = dict.fromkeys(
    [
        "dout.sum(axis=(0, 2, 3), keepdims=True) -> dout.sum(axis=(0, 2, 3))",
        "(dout * x_hat).sum(axis=(0, 2, 3), keepdims=True) -> (dout * x_hat).sum(axis=(0, 2, 3))",
        "keepdims=True -> keepdims=False",
        "keepdims=True -> keepdims=False #2",
    ],
    "the same values with shape (C,), which passes with a warning",
)


def maps(rng: np.random.Generator, shape: tuple[int, ...], spread: float = 1.0) -> np.ndarray:
    """Feature maps in which every channel of every image has a mean and a spread of its own."""
    each = (*shape[:2], 1, 1)
    return spread * (rng.uniform(0.5, 2, each) * rng.standard_normal(shape) + rng.uniform(-3, 3, each))


def scale_and_shift(rng: np.random.Generator, shape: tuple[int, ...]) -> Values:
    return {"gamma": away_from_zero(rng, shape), "beta": away_from_zero(rng, shape)}


def batch_forward_cases(rng: np.random.Generator) -> Iterator[Case]:
    def running(C: int) -> Values:
        return {"running_mean": rng.standard_normal(C), "running_var": rng.uniform(0.5, 3, C)}

    for note, shape, count, bn_param in [
        ("the first batch", (2, 3, 4, 5), 1, {"mode": "train"}),
        ("three batches in turn", (3, 4, 5, 2), 3, {"mode": "train", "momentum": 0.7, "eps": 0.1}),
        ("a batch of one", (1, 2, 4, 4), 1, {"mode": "train"} | running(2)),
        ("test mode", (4, 3, 2, 5), 1, {"mode": "test"} | running(3)),
        ("one image in test mode", (1, 5, 3, 2), 2, {"mode": "test", "eps": 0.2} | running(5)),
    ]:
        batches = [maps(rng, shape) for _ in range(count)]
        yield Case({"batches": batches} | scale_and_shift(rng, shape[1:2]) | {"bn_param": bn_param}, note)


def batch_backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, shape, settings in [
        ("", (2, 3, 4, 5), {}),
        ("a large eps", (3, 4, 5, 2), {"eps": 0.3}),
        ("a batch of one", (1, 2, 4, 4), {}),
        ("maps of one row", (4, 5, 1, 3), {}),
    ]:
        inputs = {"x": maps(rng, shape)} | scale_and_shift(rng, shape[1:2])
        yield Case(inputs | {"bn_param": {"mode": "train"} | settings} | normal(rng, dout=shape), note)


def group_forward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, shape, G, spread, gn_param in [
        ("", (4, 6, 5, 7), 2, 1.0, {}),
        ("a large eps", (2, 12, 3, 5), 4, 1.0, {"eps": 0.3}),
        ("one group", (2, 3, 4, 5), 1, 1.0, {}),
        ("a group for each channel", (3, 4, 2, 5), 4, 1.0, {}),
        ("a batch of one, with small values", (1, 6, 4, 4), 3, 0.01, {}),
    ]:
        inputs = {"x": maps(rng, shape, spread)} | scale_and_shift(rng, (1, shape[1], 1, 1))
        yield Case(inputs | {"G": G, "gn_param": gn_param}, note)


def group_backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in group_forward_cases(rng):
        yield Case(case.inputs | normal(rng, dout=case.inputs["x"].shape), case.note)


NO_TRANSPOSE = (
    "reshape never moves a number: it reads them in order and cuts new rows. To get a column for each "
    "channel, the channel axis must be the last one before you reshape."
)
NO_WAY_BACK = (
    "The values are right but in the wrong places. Undo your steps in reverse order: a reshape alone cannot "
    "bring the channel axis back from the end."
)

EXERCISES = [
    Exercise(
        "layers.spatial_batchnorm:spatial_batchnorm_forward",
        1,
        batch_forward_cases,
        batches_in_turn,
        calls=("batchnorm_forward",),
        loose_axes=("running_mean", "running_var"),
        equivalent=RESHAPE,
        mistakes=(
            Mistake(
                "reshaped without moving channels",
                NO_TRANSPOSE,
                {"x.transpose(0, 2, 3, 1)": "x", "(N, H, W, C).transpose(0, 3, 1, 2)": "(x.shape)"},
            ),
            Mistake(
                "channels not moved back", NO_WAY_BACK, {"(N, H, W, C).transpose(0, 3, 1, 2)": "(x.shape)"}
            ),
            Mistake(
                "rows and columns exchanged",
                "The values are right, but pixels have changed places within each map. Height and width are "
                "in one order when you flatten and in the other when you reshape back.",
                {"x.transpose(0, 2, 3, 1)": "x.transpose(0, 3, 2, 1)"},
            ),
            Mistake(
                "running statistics lost",
                "The running statistics must end up in the caller's own bn_param, or test mode has nothing "
                "to use.",
                {"beta, bn_param)": "beta, dict(bn_param))"},
            ),
            Mistake(
                "test mode ignored",
                "In test mode the running statistics are used and left alone, as in batchnorm_forward.",
                {"N, C, H, W = x.shape": "N, C, H, W = x.shape\nbn_param['mode'] = 'train'"},
            ),
        ),
    ),
    Exercise(
        "layers.spatial_batchnorm:spatial_batchnorm_backward",
        1,
        batch_backward_cases,
        backward("dx", "dgamma", "dbeta"),
        cache_from="spatial_batchnorm_forward",
        calls=BATCH_NORM,
        loose_axes=("dgamma", "dbeta"),
        equivalent=RESHAPE,
        mistakes=(
            Mistake(
                "reshaped without moving channels",
                NO_TRANSPOSE + " dout needs the same treatment as x.",
                {"dout.transpose(0, 2, 3, 1)": "dout", "(N, H, W, C).transpose(0, 3, 1, 2)": "(dout.shape)"},
            ),
            Mistake(
                "channels not moved back", NO_WAY_BACK, {"(N, H, W, C).transpose(0, 3, 1, 2)": "(dout.shape)"}
            ),
            Mistake(
                "dx left with channels last",
                "dx must have the shape of x, with the channels on axis 1.",
                {".transpose(0, 3, 1, 2)": ""},
            ),
        ),
    ),
    Exercise(
        "layers.groupnorm:spatial_groupnorm_forward",
        1,
        group_forward_cases,
        forward,
        calls=ANY_NORM,
        equivalent=RESHAPE,
        mistakes=(
            Mistake(
                "statistics across the batch",
                "Group norm never mixes images: an image's output is the same whatever else is in the batch.",
                {"mean(axis=2": "mean(axis=(0, 2)", "var(axis=2": "var(axis=(0, 2)"},
            ),
            Mistake(
                "G read as the group size",
                "G is the number of groups, not the number of channels in each.",
                {"len(x), G, -1": "len(x), x.shape[1] // G, -1"},
            ),
            Mistake(
                "eps outside the root",
                "eps is added to the variance, under the square root.",
                {"keepdims=True) + eps)": "keepdims=True)) + eps"},
            ),
            Mistake(
                "unbiased variance",
                "The variance here divides by the number of values in the group, not by one less.",
                {"var(axis=2": "var(ddof=1, axis=2"},
            ),
            Mistake(
                "batch norm's axis",
                "You take the statistics down the rows, as batch norm does. Here each row, one group of one "
                "image, has its own.",
                {"mean(axis=2": "mean(axis=(0, 1)", "var(axis=2": "var(axis=(0, 1)"},
            ),
        ),
    ),
    Exercise(
        "layers.groupnorm:spatial_groupnorm_backward",
        2,
        group_backward_cases,
        backward("dx", "dgamma", "dbeta"),
        cache_from="spatial_groupnorm_forward",
        calls=ANY_NORM,
        loose_axes=("dgamma", "dbeta"),
        equivalent=RESHAPE | FLAT_GRADIENTS,
        mistakes=(
            Mistake(
                "statistics taken as constants",
                "The mean and the variance are functions of x too. Each adds a path from every value of a "
                "group to every output of that group.",
                {"dgroups - through_mean - through_variance": "dgroups"},
            ),
            Mistake(
                "variance taken as constant",
                "You follow the path through the mean. There is another, through the variance.",
                {" - through_variance)": ")"},
            ),
            Mistake(
                "gamma pulled out of the sums",
                "In batch norm one gamma covers all the values that share a mean, so it can leave the sums. "
                "Here the channels of a group have different gammas, so apply them first.",
                {"(dout * gamma).reshape": "dout.reshape", "return dx.reshape": "return gamma * dx.reshape"},
            ),
            Mistake(
                "divided by the batch size",
                "The N in batch norm's formula is the number of values that share a mean. How many is that "
                "here?",
                {
                    "dgroups.mean(axis=2, keepdims=True)": "dgroups.sum(axis=2, keepdims=True) / len(dout)",
                    "groups).mean(axis=2, keepdims=True)": "groups).sum(axis=2, keepdims=True) / len(dout)",
                },
            ),
            Mistake(
                "gamma forgotten in dx",
                "The gradient passes back through the scaling by gamma before it reaches the standardised "
                "values.",
                {"(dout * gamma).reshape": "dout.reshape"},
            ),
        ),
    ),
]
