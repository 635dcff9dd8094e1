"""The affine layer."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.draw import normal
from exercises.harness.calls import backward, forward

NOTEBOOK = "1_layers"
ANY_NEGATIVE_SIZE = {"-1 -> -2": "NumPy's reshape takes any negative size as the unknown one."}

# The shape of x, the number of outputs, and what is special.
SHAPES = [
    ((4, 6), 3, ""),
    ((5, 2, 3, 4), 7, "examples with three axes"),
    ((1, 3, 2), 4, "a batch of one"),
    ((3, 5), 1, "one output"),
    ((4, 4), 4, "square arrays, where a missing transpose still runs"),
]


def forward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for shape, M, note in SHAPES:
        yield Case(normal(rng, x=shape, w=(int(np.prod(shape[1:])), M), b=(M,)), note)


def backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case, (shape, M, _) in zip(forward_cases(rng), SHAPES, strict=True):
        yield Case(case.inputs | normal(rng, dout=(shape[0], M)), case.note)


EXERCISES = [
    Exercise(
        "layers.affine:affine_forward",
        points=2,
        cases=forward_cases,
        driver=forward,
        equivalent=ANY_NEGATIVE_SIZE,
        mistakes=(
            Mistake(
                "no bias",
                "The output is the matrix product alone. Every example also gets the same bias added.",
                {"rows @ w + b": "rows @ w"},
            ),
            Mistake(
                "not flattened",
                "An example may have several axes, as an image does. The weights expect each example as a "
                "single row, so keep the first axis and merge all the others.",
                {"x.reshape(x.shape[0], -1)": "x"},
            ),
            Mistake(
                "reshaped instead of transposed",
                "The examples are mixed with each other. Reshaping to (D, N) does not make each example a "
                "column: it only cuts the same sequence of numbers in other places.",
                {"x.reshape(x.shape[0], -1)": "x.reshape(-1, x.shape[0]).T"},
            ),
            Mistake(
                "elementwise product",
                "Each output is a sum over all of an example's inputs. That is a matrix product, and * is "
                "not one.",
                {"rows @ w": "rows * w"},
            ),
        ),
    ),
    Exercise(
        "layers.affine:affine_backward",
        points=2,
        cases=backward_cases,
        driver=backward("dx", "dw", "db"),
        cache_from="affine_forward",
        loose_axes=("db",),
        equivalent=ANY_NEGATIVE_SIZE,
        mistakes=(
            Mistake(
                "dx left flat",
                "A gradient has the shape of what it is the gradient of. The forward pass flattened the "
                "examples, so the backward pass has to undo that, and the cache has to remember their "
                "shape.",
                {"(dout @ w.T).reshape(x.shape)": "dout @ w.T"},
            ),
            Mistake(
                "db averaged",
                "The bias is used once by every example, and the gradients of its uses add up. Any "
                "averaging over the batch was done by the loss, and is already in dout.",
                {"dout.sum(axis=0)": "dout.mean(axis=0)"},
            ),
            Mistake(
                "dw averaged",
                "dw is N times too small. The loss has already averaged over the batch; a layer only adds "
                "up.",
                {"rows.T @ dout": "rows.T @ dout / len(x)"},
            ),
            Mistake(
                "db summed over the outputs",
                "There is one bias for each output, shared by the examples. Which axis of dout counts "
                "examples?",
                {"dout.sum(axis=0)": "dout.sum(axis=1)"},
            ),
            Mistake(
                "dw transposed",
                "dw comes out transposed. Like w, it needs a row for each input and a column for each "
                "output.",
                {"rows.T @ dout": "dout.T @ rows"},
            ),
            Mistake(
                "w not transposed",
                "Going backward, the weights map M outputs to D inputs. Write down the shapes in your "
                "product for dx with N, D and M all different.",
                {"dout @ w.T": "dout @ w"},
            ),
        ),
    ),
]
