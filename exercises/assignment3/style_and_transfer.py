"""Gram matrices, the style loss, and a linear classifier on frozen features."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.harness.calls import returns

NOTEBOOK = "5_inside_a_network"


def gram_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case({"features": rng.standard_normal((2, 3, 4, 5))})
    yield Case({"features": rng.standard_normal((1, 5, 7, 2)), "normalize": True}, "a batch of one")
    yield Case({"features": rng.standard_normal((3, 4, 2, 6)), "normalize": False})
    yield Case({"features": rng.standard_normal((4, 6, 2, 3))}, "as many channels as positions")


def style_cases(rng: np.random.Generator) -> Iterator[Case]:
    def draw(shape: tuple[int, int, int, int], weight: float) -> Values:
        count, channels = shape[:2]
        root = rng.normal(0, 1 / channels, (count, channels, channels))
        return {"features": rng.standard_normal(shape), "target_gram": root @ root.mT, "weight": weight}

    yield Case(draw((2, 3, 4, 5), 0.7))
    yield Case(draw((1, 5, 7, 2), 30.0), "a batch of one")
    yield Case(draw((3, 4, 2, 6), 1.0))
    yield Case(draw((4, 6, 2, 3), 2.5), "as many channels as positions")


def head_cases(rng: np.random.Generator) -> Iterator[Case]:
    def draw(labels: list[int], depth: int, num_classes: int, reg: float) -> Values:
        features = rng.normal(1, 1, (len(labels), depth))
        return {"features": features, "y": rng.permutation(labels), "num_classes": num_classes, "reg": reg}

    yield Case(draw([0, 0, 0, 0, 1, 1, 1, 2, 2], 5, 3, 0.3))
    yield Case(draw([0, 1, 1, 2, 3, 3], 11, 4, 0.05), "fewer examples than features")
    yield Case(draw([0, 0, 0, 1, 1, 3, 3, 3], 3, 5, 2.0), "two classes have no example")
    yield Case(draw([0, 0, 0, 0, 0, 1, 1], 7, 2, 0.6), "as many examples as features")


EXERCISES = [
    Exercise(
        "visualization.style:gram_matrix",
        1,
        gram_cases,
        returns("gram"),
        mistakes=(
            Mistake(
                "positions against positions",
                "The product compares positions with positions. A Gram matrix compares channels, so it is "
                "the positions that must be summed away.",
                {"F @ F.transpose(0, 2, 1)": "F.transpose(0, 2, 1) @ F"},
            ),
            Mistake(
                "divided by positions only",
                "The result is C times too large. The divisor counts all of one image's values, over the "
                "channels too.",
                {"(C * H * W)": "(H * W)"},
            ),
            Mistake(
                "divided by the batch too",
                "The divisor includes the number of images. An image's Gram matrix should not depend on how "
                "many others are in its batch.",
                {"(C * H * W)": "features.size"},
            ),
            Mistake(
                "reshape for transpose",
                "Channels and positions are scrambled. A reshape keeps the values in the same order, so it "
                "cannot swap two axes.",
                {"F.transpose(0, 2, 1)": "features.reshape(N, H * W, C)"},
            ),
            Mistake(
                "always normalised",
                "The result is divided even when the caller asks for the plain sums.",
                {" if normalize else gram": ""},
            ),
        ),
    ),
    Exercise(
        "visualization.style:style_loss",
        3,
        style_cases,
        returns("loss", "dfeatures"),
        calls=("gram_matrix",),
        mistakes=(
            Mistake(
                "gradient halved",
                "The gradient is half of what it should be. One factor of 2 comes from the square, and "
                "another from the features being both factors of the Gram matrix.",
                {"2 * dgram": "dgram"},
            ),
            Mistake(
                "normalisation missing from the gradient",
                "The gradient is too large by the Gram matrix's divisor. That division is a step of the "
                "forward pass, so the backward pass goes through it too.",
                {" / (C * H * W)": ""},
            ),
            Mistake(
                "weight missing from the gradient",
                "The loss is scaled by the weight, but its gradient is not.",
                {"2 * weight *": "2 *"},
            ),
            Mistake(
                "difference reversed",
                "The gradient has the wrong sign. The square hides the order of a subtraction in the loss, "
                "but not in its derivative.",
                {"gram_matrix(features) - target_gram": "target_gram - gram_matrix(features)"},
            ),
            Mistake(
                "mean for sum",
                "The loss averages the squared differences, where it should add them up.",
                {"np.sum": "np.mean"},
            ),
        ),
    ),
    Exercise(
        "visualization.transfer:fit_linear_head",
        2,
        head_cases,
        returns("W", "b"),
        mistakes=(
            Mistake(
                "penalty against the sum",
                "The penalty is N times too weak. The objective weighs it against the mean error of an "
                "example, not against the total.",
                {"reg * np.eye(D)": "reg / N * np.eye(D)"},
            ),
            Mistake(
                "bias regularised",
                "The bias is penalised along with the weights, as happens when it is one more feature. It "
                "should be free to take any value.",
                body="""
                    N, D = features.shape
                    X = np.hstack([features, np.ones((N, 1))])
                    W = np.linalg.solve(X.T @ X / N + reg * np.eye(D + 1), X.T @ np.eye(num_classes)[y] / N)
                    return W[:-1], W[-1]
                """,
            ),
            Mistake(
                "bias for centred features",
                "This bias suits centred features, but the classifier will be given the features as they "
                "are. It must also make up for what their mean adds to the scores.",
                {" - mean @ W": ""},
            ),
            Mistake(
                "penalty on every entry",
                "The penalty is added to every entry of the matrix. Each weight is penalised by its own "
                "square, which touches only the diagonal.",
                {"reg * np.eye(D)": "reg"},
            ),
            Mistake(
                "classes counted from the labels",
                "The number of classes is read from the labels, so a class with no example loses its column.",
                {"np.eye(num_classes)": "np.eye(y.max() + 1)"},
            ),
        ),
    ),
]
