"""Training and prediction, which the two linear classifiers share."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, NoLoops, Values
from exercises.assignment1.sgd_mistakes import PRINTING, sgd_mistakes
from exercises.draw import normal, redraw
from exercises.harness.classifiers import linear_predictions
from exercises.harness.sgd_rules import sound_training
from exercises.harness.sgd_watch import linear_training

NOTEBOOK = "2_svm"
CLASS = "classifiers.linear_classifier:LinearClassifier"


def training_cases(rng: np.random.Generator) -> Iterator[Case]:
    def run(N: int, D: int, C: int, batch_size: int, learning_rate: float, reg: float) -> Values:
        data = normal(rng, X=(N, D), W=(D, C)) | {"y": rng.permutation(np.arange(N) % C)}
        # Enough steps for the judge to expect every example to be drawn.
        steps = {"num_iters": 30 * N // batch_size, "batch_size": batch_size}
        return data | {"learning_rate": learning_rate, "reg": reg} | steps

    yield Case(run(12, 5, 3, 4, 0.1, 0.3), random=True)
    yield Case(run(18, 2, 4, 9, 0.007, 0.0), "no regularisation", random=True)
    yield Case(run(3, 4, 2, 1, 0.05, 2.0), "minibatches of one", random=True)
    yield Case(run(10, 13, 5, 5, 0.4, 0.01), "more features than examples", random=True)


def prediction_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    def draw(N: int, D: int, C: int) -> Values:
        return redraw(lambda: normal(rng, W=(D, C), X=(N, D)), varied)

    yield Case(draw(30, 5, 4))
    yield Case(draw(9, 3, 14), "more classes than examples")
    yield Case(draw(1, 6, 25), "one example")
    negative = redraw(lambda: {"W": -rng.random((4, 7)), "X": rng.random((20, 4))}, varied)
    yield Case(negative, "every score is negative")
    yield NoLoops(draw(3, 4, 5), draw(16, 17, 18), "the examples or the classes")


def varied(inputs: Values) -> bool:
    """Whether the predictions are neither all zero nor, if there are several, all the same."""
    predictions = np.argmax(inputs["X"] @ inputs["W"], axis=1)
    return len(set(predictions) - {0}) >= min(len(predictions), 2)


EXERCISES = [
    Exercise(
        f"{CLASS}.train",
        points=3,
        cases=training_cases,
        driver=linear_training,
        judge=sound_training,
        equivalent=PRINTING,
        mistakes=(
            *sgd_mistakes("dW"),
            Mistake(
                "update not stored",
                "self.W never changes. A step that is not stored back in the classifier is lost.",
                {"self.W -= learning_rate": "W = self.W - learning_rate"},
            ),
        ),
    ),
    Exercise(
        f"{CLASS}.predict",
        points=1,
        cases=prediction_cases,
        driver=linear_predictions,
        mistakes=(
            Mistake(
                "best score returned",
                "These are the highest scores themselves. A prediction is the class that has that score.",
                {"np.argmax": "np.max"},
            ),
            Mistake(
                "best example for each class",
                "There is one answer for each class, not one for each example. Which axis of the scores "
                "runs over the classes?",
                {"axis=1": "axis=0"},
            ),
            Mistake(
                "lowest score wins",
                "These are the classes with the lowest scores. A loss is better when low, a score when high.",
                {"np.argmax": "np.argmin"},
            ),
        ),
    ),
]
