"""Cases and mistakes that the SVM and softmax losses have in common."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder.references.declare import Case, Mistake, NoLoops, Values
from exercises.harness.classifiers import linear_loss_alone

# draw(rng, y, D, C, reg) gives the arguments of a loss, for these labels in a random order.
Draw = Callable[[np.random.Generator, list[int], int, int, float], Values]
# A gap between scores for which exp(gap) overflows but exp(-gap) is not yet zero. So shifting by the smallest
# score fails, while shifting by the largest and taking the log of every probability stays finite.
TRAILING = 725


def unsurprising(scores: np.ndarray, y: np.ndarray) -> bool | np.bool_:
    """Whether the true classes are likely enough that log(p + 1e-8) is within tolerance of log(p).

    Otherwise that common guard would pass for some seeds and fail for others.
    """
    losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(y)), y]
    return np.mean(np.exp(losses)) < 50 * np.mean(losses)


def loss_cases(rng: np.random.Generator, draw: Draw) -> Iterator[Case]:
    yield Case(draw(rng, [0, 1, 2, 3, 3], 6, 4, 0.0), "no regularisation")
    yield Case(draw(rng, [0, 1, 1, 2, 2, 2, 0], 5, 3, 0.3))
    yield Case(draw(rng, [2], 3, 7, 0.0), "one example")
    yield Case(draw(rng, [1, 1, 3, 3], 2, 6, 1.7), "classes that no example has")
    yield Case(draw(rng, [0, 2, 4, 1, 1, 3], 4, 5, 0.05), "the loss alone", driver=linear_loss_alone)


def cost_cases(rng: np.random.Generator, draw: Draw) -> Iterator[Case | NoLoops]:
    # An (N, D, C) array takes 1.7 MB here, and the scores take 43 kB.
    large = draw(rng, list(range(30)) * 5, 40, 36, 0.1)
    large["X"] = np.round(large["X"])  # whole numbers compress well
    yield Case(large, "too large for an (N, D, C) array", max_bytes=1_000_000)
    small, larger = draw(rng, [0, 1, 2], 4, 5, 0.1), draw(rng, list(range(16)), 18, 17, 0.1)
    yield NoLoops(small, larger, "the examples, the classes or the features")


def regularisation_mistakes() -> tuple[Mistake, ...]:
    penalty, slope = " + reg * np.sum(W**2)", " + 2 * reg * W"
    return (
        Mistake(
            "L2 gradient without its 2",
            "The loss is right, but the penalty's share of dW is half what it should be. What is the "
            "derivative of a square?",
            {slope: " + reg * W"},
        ),
        Mistake(
            "half in the L2 penalty",
            "The penalty is half as strong as it should be. Some texts put 1/2 in front of it; this "
            "function's formula does not.",
            {penalty: " + 0.5 * reg * np.sum(W**2)", slope: " + reg * W"},
        ),
        Mistake(
            "half in the loss only",
            "The gradient is right, but the penalty in the loss is half as large as the one that it "
            "belongs to. This function's formula has no 1/2.",
            {penalty: " + 0.5 * reg * np.sum(W**2)"},
        ),
        Mistake(
            "L2 missing from the gradient",
            "The loss includes the penalty on W, but dW does not. Every term of the loss that depends on W "
            "contributes to its gradient.",
            {slope: ""},
        ),
        Mistake(
            "L2 missing from the loss",
            "dW includes the penalty on W, but the loss does not. The two must describe the same function.",
            {penalty: ""},
        ),
        Mistake(
            "L2 averaged over the examples",
            "The penalty is divided by the number of examples along with their losses. It is added once, "
            "after the mean is taken.",
            {penalty: f"{penalty} / len(X)", slope: f"{slope} / len(X)"},
        ),
        Mistake(
            "no regularisation",
            "reg has no effect. The penalty on the size of W belongs in the loss, and so in its gradient.",
            {penalty: "", slope: ""},
        ),
    )


def by_division(scores: str) -> dict[str, str]:
    """Edits that make a softmax of `scores` by division, as most students do. NaNs then spread as theirs do.

    Each replaces the start of a line and turns its rest into a comment, so as to fit several solutions.
    """
    return {
        "shifted = scores - np.max(": f"powers = np.exp({scores})  # ",
        "shifted - np.log(": "np.log(powers / np.sum(powers, axis=-1, keepdims=True))  # ",
    }


def averaging_mistakes(loss: dict[str, str], gradient: dict[str, str]) -> tuple[Mistake, ...]:
    """`loss` and `gradient` are the edits that turn each from a mean over the examples into a sum."""
    return (
        Mistake(
            "sum in place of mean",
            "The examples' losses are added up but not averaged, so the loss grows with the batch, and the "
            "penalty counts for less and less beside it.",
            loss | gradient,
        ),
        Mistake(
            "gradient not averaged",
            "The loss is a mean over the examples, but its gradient is a sum. Whatever scales a function "
            "scales its gradient too.",
            gradient,
        ),
    )
