"""The hinge loss, and the classifier trained on it."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, ModelExercise, NoLoops, Values
from exercises.assignment1.linear_losses import (
    averaging_mistakes,
    cost_cases,
    loss_cases,
    regularisation_mistakes,
)
from exercises.draw import redraw
from exercises.harness.calls import returns

NOTEBOOK = "2_svm"


def draw(rng: np.random.Generator, labels: list[int], D: int, C: int, reg: float) -> Values:
    def attempt() -> Values:
        W = rng.standard_normal((D, C)) / np.sqrt(D)
        return {"W": W, "X": rng.standard_normal((len(labels), D)), "y": rng.permutation(labels), "reg": reg}

    def telling(inputs: Values) -> bool | np.bool_:
        """No margin is at the kink, and wrong classes lie beyond the margin, within it and ahead."""
        scores, y = inputs["X"] @ inputs["W"], inputs["y"][:, None]
        margins = (scores - np.take_along_axis(scores, y, axis=1) + 1)[np.arange(C) != y]
        return np.min(np.abs(margins)) > 1e-4 and len(set(np.digitize(margins, [0, 1]))) == 3

    return redraw(attempt, telling)


def naive_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from loss_cases(rng, draw)
    level = draw(rng, [0, 1, 1, 2], 5, 3, 0.0) | {"W": np.zeros((5, 3))}
    yield Case(level, "W is zero, so all the scores are equal")


def vectorized_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    yield from naive_cases(rng)
    yield from cost_cases(rng, draw)


TRUE_CLASS_COUNTED = (
    "The loss is too high by exactly 1. The true class is being compared with itself, and never beats "
    "itself by the margin. The sum is over the other classes only."
)
NO_MARGIN = (
    "A wrong class costs something here only once it overtakes the true one. The SVM asks for more: the "
    "true class must lead by a margin."
)
ONE_SIDED = (
    "The gradient pushes wrong classes down but never pulls the true class up. Each violated margin depends "
    "on two scores, and so on two columns of W."
)
PULLED_ONCE = (
    "The true class's column is pulled once for each example, however many margins it violates. Its score "
    "appears in every one of those terms."
)

EXERCISES = [
    Exercise(
        "classifiers.linear_svm:svm_loss_naive",
        points=3,
        cases=naive_cases,
        equivalent={"margin > 0 -> margin >= 0": "At the kink either slope is right."},
        driver=returns("loss", "dW"),
        mistakes=(
            *regularisation_mistakes(),
            *averaging_mistakes({"loss / N": "loss"}, {"dW / N": "dW"}),
            Mistake("true class counted", TRUE_CLASS_COUNTED, {"j != y[i] and ": ""}),
            Mistake("no margin", NO_MARGIN, {"scores[y[i]] + 1": "scores[y[i]]"}),
            Mistake("true class not pulled up", ONE_SIDED, {"dW[:, y[i]] -= X[i]": "pass"}),
            Mistake(
                "true class pulled once",
                PULLED_ONCE,
                {"X[i] @ W": "X[i] @ W; pulls = [X[i]]", "-= X[i]": "-= pulls.pop() if pulls else 0"},
            ),
            Mistake(
                "gradient overwritten",
                "Each column of dW holds only the last contribution that reached it. Many examples touch "
                "the same column, and their gradients add up.",
                {"j] += X[i]": "j] = X[i]", "-= X[i]": "= -X[i]"},
            ),
            Mistake(
                "gradient's sign reversed",
                "The hinge's share of dW points downhill. A gradient points uphill: ask which way the loss "
                "moves when a wrong class's score rises. It is the update that subtracts.",
                {"dW / N": "-dW / N"},
            ),
        ),
    ),
    Exercise(
        "classifiers.linear_svm:svm_loss_vectorized",
        points=4,
        cases=vectorized_cases,
        driver=returns("loss", "dW"),
        version_of="svm_loss_naive",
        mistakes=(
            *regularisation_mistakes(),
            *averaging_mistakes({"np.sum(margins) / N": "np.sum(margins)"}, {"dscores / N": "dscores"}),
            Mistake(
                "true class counted",
                "The true class is being compared with itself, and never beats itself by the margin. It "
                "must be left out of both the loss and the count of violations.",
                {"margins[rows, y] = 0": ""},
            ),
            Mistake("no margin", NO_MARGIN, {"[:, None] + 1": "[:, None]"}),
            Mistake("true class not pulled up", ONE_SIDED, {"-np.sum(dscores, axis=1)": "0"}),
            Mistake("true class pulled once", PULLED_ONCE, {"-np.sum(dscores, axis=1)": "-1"}),
            Mistake(
                "margins used as slopes",
                "The gradient is weighted by how badly each margin is violated. A hinge is a straight line "
                "once it is active: its slope is the same for a small violation as for a large one.",
                {"(margins > 0).astype(scores.dtype)": "margins.copy()"},
            ),
            Mistake(
                "boolean slopes",
                "The true class's slope has become +1. A comparison gives an array of booleans, and any "
                "count that you store in one turns into True.",
                {".astype(scores.dtype)": ""},
            ),
            Mistake(
                "true class found by its value",
                "A wrong class whose score equals the true class's is being skipped. Pick out the true "
                "class by its position, not by the value of its margin.",
                {"margins[rows, y] = 0": "margins[margins == 1] = 0"},
            ),
        ),
    ),
    ModelExercise(
        "svm",
        points=3,
        kinds=("linear",),
        metric="accuracy",
        thresholds={"real": (0.26, 0.36), "shapes": (0.26, 0.37)},
        features="pixels",
    ),
]
