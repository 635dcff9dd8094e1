"""The cross-entropy loss, and the classifier trained on it."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, ModelExercise, NoLoops, Values
from exercises.assignment1.linear_losses import (
    TRAILING,
    averaging_mistakes,
    by_division,
    cost_cases,
    loss_cases,
    regularisation_mistakes,
    unsurprising,
)
from exercises.draw import redraw
from exercises.harness.calls import returns

NOTEBOOK = "3_softmax"


def draw(rng: np.random.Generator, labels: list[int], D: int, C: int, reg: float) -> Values:
    def attempt() -> Values:
        W = rng.standard_normal((D, C)) / np.sqrt(D)
        return {"W": W, "X": rng.standard_normal((len(labels), D)), "y": rng.permutation(labels), "reg": reg}

    return redraw(attempt, lambda drawn: unsurprising(drawn["X"] @ drawn["W"], drawn["y"]))


def offset(rng: np.random.Generator, by_example: list[int], by_class: list[int]) -> Values:
    """Add by_example[i] * by_class[j] to example i's score for class j, by way of one more feature."""
    inputs = draw(rng, [0, 0, 1, 1], 4, 3, 0.0)
    return inputs | {"W": np.vstack([inputs["W"], by_class]), "X": np.column_stack([inputs["X"], by_example])}


def naive_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from loss_cases(rng, draw)
    yield Case(offset(rng, [1] * 4, [1000] * 3), "every score near 1000")
    yield Case(offset(rng, [1, -1, 0, 1], [1000] * 3), "some examples' scores near 1000, others' far below")
    yield Case(offset(rng, [1] * 4, [0, 0, -TRAILING]), "a wrong class far behind the rest")


def vectorized_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    yield from naive_cases(rng)
    yield from cost_cases(rng, draw)


NO_SHIFT = (
    "The formula is right, but exp overflows on large scores. Adding one number to all of an example's "
    "scores leaves its probabilities unchanged: use that freedom to keep every exponent at or below zero."
)
NO_MINUS_ONE = (
    "The gradient treats the true class like any other. Its score appears twice in the loss: in the sum "
    "underneath, as every score does, and once more on top."
)
BASE_TEN = "The gradient is right, but the loss uses a logarithm to base 10. It should be the natural one."
SIGN = (
    "The data loss has the wrong sign. The log of a probability is never positive, and a loss should be "
    "large when the true class is unlikely."
)

EXERCISES = [
    Exercise(
        "classifiers.softmax:softmax_loss_naive",
        points=3,
        cases=naive_cases,
        driver=returns("loss", "dW"),
        mistakes=(
            *regularisation_mistakes(),
            *averaging_mistakes({"loss / N": "loss"}, {"dW / N": "dW"}),
            Mistake("no shift", NO_SHIFT, by_division("scores")),
            Mistake("true class like the others", NO_MINUS_ONE, {"dscores[y[i]] -= 1": ""}),
            Mistake("log to base 10", BASE_TEN, {"-= log_probs[y[i]]": "-= log_probs[y[i]] / np.log(10)"}),
            Mistake("sign of the loss", SIGN, {"loss -= ": "loss += "}),
            Mistake(
                "true class given two terms",
                "The true class's probability enters its gradient twice: once with all the classes, and "
                "again in its own special case. It should enter once.",
                {"dscores[y[i]] -= 1": "dscores[y[i]] += dscores[y[i]] - 1"},
            ),
            Mistake(
                "only the true class has a gradient",
                "Only the true class's column gets a gradient. Every score is in the sum that normalises "
                "the probabilities, so every score affects the loss.",
                {"dW += np.outer(X[i], dscores)": "dW[:, y[i]] += X[i] * dscores[y[i]]"},
            ),
        ),
    ),
    Exercise(
        "classifiers.softmax:softmax_loss_vectorized",
        points=4,
        cases=vectorized_cases,
        driver=returns("loss", "dW"),
        version_of="softmax_loss_naive",
        mistakes=(
            *regularisation_mistakes(),
            *averaging_mistakes({"np.mean(": "np.sum("}, {"dscores / N": "dscores"}),
            Mistake("no shift", NO_SHIFT, by_division("scores")),
            Mistake(
                "one shift for the whole batch",
                "The whole batch is shifted by one number. An example whose scores lie far below that "
                "number underflows to 0 / 0. Each example needs a shift of its own.",
                by_division("scores - np.max(scores)"),
            ),
            Mistake("true class like the others", NO_MINUS_ONE, {"dscores[rows, y] -= 1": ""}),
            Mistake("sign of the loss", SIGN, {"-np.mean(": "np.mean("}),
            Mistake(
                "normalised over the whole batch",
                "The probabilities add up to 1 over the whole batch. They should add up to 1 for each "
                "example: check the axis of the sum.",
                {"np.exp(shifted), axis=1, keepdims=True": "np.exp(shifted)"},
            ),
            Mistake(
                "log of a sum",
                "The true classes' probabilities are added up before the log is taken. Each example has its "
                "own log, and the log of a sum is not the sum of the logs.",
                {"np.mean(log_probs[rows, y])": "np.log(np.sum(np.exp(log_probs[rows, y]))) / N"},
            ),
            Mistake(
                "whole columns selected",
                "A colon with an array of labels selects whole columns, for every example. To pick one "
                "entry from each row, pair each label with its row's number.",
                {"log_probs[rows, y]": "log_probs[:, y]", "dscores[rows, y]": "dscores[:, y]"},
            ),
        ),
    ),
    ModelExercise(
        "softmax",
        points=3,
        kinds=("linear",),
        metric="accuracy",
        thresholds={"real": (0.26, 0.36), "shapes": (0.26, 0.38)},
        features="pixels",
    ),
]
