"""The two losses on class scores."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.draw import redraw
from exercises.harness.calls import returns

NOTEBOOK = "1_layers"


def scores_and_labels(rng: np.random.Generator, N: int, C: int) -> dict[str, np.ndarray]:
    """Some margins are met and some are not, some only just, and none is on the hinge."""
    y = rng.integers(C, size=N)

    def margins(x: np.ndarray) -> np.ndarray:
        return (x - x[np.arange(N), y, np.newaxis] + 1)[np.arange(C) != y[:, np.newaxis]]

    def is_telling(x: np.ndarray) -> bool:
        m = margins(x)
        mixed = m.min() < 0 and m.max() > 1 and np.any((m > 0) & (m < 1))
        # Some add 1e-8 to the probability inside the log. That must not pass or fail by the luck of the draw.
        likely = np.exp(x[np.arange(N), y]) / np.exp(x).sum(axis=1) > 0.02
        return bool(mixed and np.abs(m).min() > 0.01 and likely.all())

    return {"x": redraw(lambda: 1.5 * rng.standard_normal((N, C)), is_telling), "y": y}


def cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(scores_and_labels(rng, 7, 4), "more examples than classes")
    yield Case(scores_and_labels(rng, 3, 8), "more classes than examples")
    yield Case(scores_and_labels(rng, 1, 6), "a batch of one")
    yield Case(scores_and_labels(rng, 5, 5), "square scores, where the wrong axis still runs")
    far = scores_and_labels(rng, 4, 6)
    far["x"] += np.array([[1000], [-1000], [0], [800]])
    yield Case(far, "rows of scores far from zero")


def hinge_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from cases(rng)
    level = {"x": np.repeat(rng.standard_normal((3, 1)), 4, axis=1), "y": rng.integers(4, size=3)}
    yield Case(level, "equal scores, as from weights of zero")


ANY_SHIFT = "Any score of the row is a safe shift unless the row has a huge gap, which is not promised."
LOSS_SUMMED = (
    "The loss is the MEAN over the examples, so that it does not grow with the batch. So is its gradient."
)
GRADIENT_SUMMED = "The loss is divided by the number of examples, so its gradient must be too."

EXERCISES = [
    Exercise(
        "layers.losses:svm_loss",
        points=1,
        cases=hinge_cases,
        driver=returns("loss", "dx"),
        mistakes=(
            Mistake(
                "true class counted",
                "The true class always misses the margin against itself, by exactly 1. Leave it out of the "
                "sum.",
                {"margins[true_class] = 0\n": ""},
            ),
            Mistake("summed", LOSS_SUMMED, {"margins.sum() / N": "margins.sum()", "dx / N": "dx"}),
            Mistake("gradient not averaged", GRADIENT_SUMMED, {"dx / N": "dx"}),
            Mistake(
                "true class pushed once",
                "The true score appears in every margin that is missed, so it collects a gradient from each.",
                {"-dx.sum(axis=1)": "-dx.max(axis=1)"},
            ),
            Mistake(
                "true class found by its value",
                "A wrong class whose score equals the true class's is being skipped. Pick out the true "
                "class by its position, not by the value of its margin.",
                {"margins[true_class] = 0": "margins[np.isclose(margins, 1, 0, 1e-12)] = 0"},
            ),
            Mistake(
                "averaged over classes too",
                "Within one example the margins are summed. Only the examples are averaged.",
                {"margins.sum() / N": "margins.mean()"},
            ),
        ),
    ),
    Exercise(
        "layers.losses:softmax_loss",
        points=2,
        equivalent={"x.max -> x.min": ANY_SHIFT},
        cases=cases,
        driver=returns("loss", "dx"),
        mistakes=(
            Mistake(
                "no shift",
                "e^1000 overflows, and e^-1000 is zero. Adding a constant to a row leaves its softmax as "
                "it is, so choose, for each row, a constant that makes the exponentials safe.",
                {"x - x.max(axis=1, keepdims=True)": "x"},
            ),
            Mistake(
                "one shift for the batch",
                "One shift for the whole batch leaves a row of low scores with exponentials that are all "
                "zero. Each row needs a shift of its own.",
                {"x.max(axis=1, keepdims=True)": "x.max()"},
            ),
            Mistake("summed", LOSS_SUMMED, {"[true_class].sum() / N": "[true_class].sum()", "dx / N": "dx"}),
            Mistake("gradient not averaged", GRADIENT_SUMMED, {"dx / N": "dx"}),
            Mistake(
                "true class not pulled up",
                "Your gradient pushes every score down. The true score also appears in the numerator of its "
                "probability, which gives it a second term.",
                {"dx[true_class] -= 1\n": ""},
            ),
            Mistake(
                "normalised over the batch",
                "Each EXAMPLE's probabilities must sum to 1. Yours sum to 1 down the columns.",
                {"sum(axis=1, keepdims=True)": "sum(axis=0, keepdims=True)"},
            ),
        ),
    ),
]
