"""Saliency maps, fooling images, class visualisation and DeepDream."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.draw import redraw
from exercises.harness import visualization as harness

NOTEBOOK = "5_inside_a_network"
CHANNELS = {"image": 3, "stem": 8, "layer1": 9, "layer2": 2}
ONLY_ROW = {"(0, target_y) -> (-1, target_y)": "a batch of one has only one row"}

CLIMB = (
    "The image moves against the gradient. Training descends on a loss, but here the aim is to raise a value."
)
UNIT_STEP = (
    "The step has the right direction, but its length follows the gradient's. "
    "Every step should have the same length, however steep the slope."
)
OTHER_NORM = (
    "The step has the right direction but the wrong length. ||g|| is the Euclidean length of the whole "
    "gradient: one number, and a square root is part of it."
)
ALL_SCORES = (
    "Every class sends a gradient back. The objective holds one score alone: "
    "what is its derivative with respect to each of the other scores?"
)
SCORE_AS_SLOPE = (
    "The upstream gradient holds the score's value. It should hold the derivative of that score with respect "
    "to itself."
)


def draw_weights(rng: np.random.Generator, classes: int, height: int, width: int) -> dict[str, np.ndarray]:
    weights = {
        name: rng.normal(0, CHANNELS[below] ** -0.5, (CHANNELS[name], CHANNELS[below]))
        for below, name in pairwise(CHANNELS)
    }
    weights["scores"] = rng.standard_normal((classes, CHANNELS["layer2"], height, width))
    return {
        name: np.round(64 * w) / 64 for name, w in weights.items()
    }  # short numbers keep the stored file small


def saliency_cases(rng: np.random.Generator) -> Iterator[Case]:
    def draw(y: list[int], classes: int, height: int, width: int) -> Values:
        X = rng.standard_normal((len(y), 3, height, width))
        return {"weights": draw_weights(rng, classes, height, width), "X": X, "y": np.array(y)}

    def mispredicted(inputs: Values) -> bool:
        scores, _ = harness.TinyNetwork(inputs["weights"]).forward(inputs["X"])
        return bool((scores.argmax(axis=1) != inputs["y"]).any())

    yield Case(redraw(lambda: draw([5, 1], 7, 4, 6), mispredicted))
    yield Case(redraw(lambda: draw([2], 4, 6, 5), mispredicted), "a batch of one")
    yield Case(redraw(lambda: draw([4, 0, 4, 1], 6, 5, 7), mispredicted), "two images share a class")
    yield Case(redraw(lambda: draw([1, 2, 0], 3, 3, 3), mispredicted), "every axis has length 3")


def steps_to_fool(inputs: Values) -> int:
    """Return how many steps the case needs, or 20 if it needs more or passes near a tie."""
    model, X, target = harness.TinyNetwork(inputs["weights"]), inputs["X"], inputs["target_y"]
    for step in range(20):
        scores, cache = model.forward(X)
        lead = scores[0, target] - np.delete(scores, target).max()
        if lead > -1e-3:
            return step if lead > 1e-3 else 20
        g = model.backward(np.eye(scores.size)[[target]], cache)
        X = X + inputs["step_size"] * g / np.linalg.norm(g)
    return 20


def fooling_cases(rng: np.random.Generator) -> Iterator[Case]:
    def needing(steps: range, target_y: int, classes: int, step_size: float, max_steps: int) -> Values:
        def draw() -> Values:
            height, width = 4, classes + 1
            inputs = {"weights": draw_weights(rng, classes, height, width), "target_y": target_y}
            X = rng.standard_normal((1, 3, height, width))
            return inputs | {"X": X, "step_size": step_size, "max_steps": max_steps}

        return redraw(draw, lambda inputs: steps_to_fool(inputs) in steps)

    yield Case(needing(range(3, 8), 2, 5, 0.2, 30))
    yield Case(needing(range(8, 16), 0, 6, 0.07, 40), "many small steps")
    yield Case(needing(range(2, 5), 6, 7, 0.5, 12), "a few large steps")
    yield Case(needing(range(6, 20), 1, 4, 0.05, 3), "max_steps is reached first")
    yield Case(
        needing(range(2, 8), 3, 5, 0.3, 25),
        "it is also called with the class that already has the highest score",
        driver=harness.fooling_twice,
    )


def class_step_cases(rng: np.random.Generator) -> Iterator[Case]:
    def draw(classes: int, height: int, width: int, **settings: float) -> Values:
        img = rng.standard_normal((1, 3, height, width))
        return {"weights": draw_weights(rng, classes, height, width), "img": img, **settings}

    yield Case(draw(5, 4, 6, target_y=3, l2_reg=0.3, learning_rate=0.7))
    yield Case(draw(4, 7, 5, target_y=0, l2_reg=0.0, learning_rate=2.5), "no penalty")
    yield Case(draw(7, 5, 2, target_y=6, l2_reg=4.0, learning_rate=0.2), "a strong penalty")
    yield Case(draw(6, 4, 4, target_y=1, l2_reg=0.05, learning_rate=25.0), "a large step")


def dream_step_cases(rng: np.random.Generator) -> Iterator[Case]:
    for layer, height, width, learning_rate in [
        ("layer1", 4, 6, 0.6),
        ("stem", 7, 5, 3.0),
        ("layer2", 2, 7, 0.15),
        ("layer1", 5, 5, 12.0),
    ]:
        inputs = {
            "weights": draw_weights(rng, 4, height, width),
            "img": rng.standard_normal((1, 3, height, width)),
        }
        yield Case(inputs | {"layer": layer, "learning_rate": learning_rate})


def step_mistakes(step: str) -> tuple[Mistake, ...]:
    """The ways to get a step of fixed length wrong. `step` is the text that adds it, up to its size."""
    norm = "np.linalg.norm(g)"
    return (
        Mistake("descends", CLIMB, {step: step.replace("+", "-")}),
        Mistake("gradient not normalised", UNIT_STEP, {f" / {norm}": ""}),
        Mistake("norm without its root", OTHER_NORM, {norm: "np.sum(g**2)"}),
    )


EXERCISES = [
    Exercise(
        "visualization.saliency:compute_saliency_maps",
        3,
        saliency_cases,
        harness.saliency,
        mistakes=(
            Mistake(
                "no absolute value",
                "Some saliencies are negative or too small. A pixel that lowers the score sharply matters as "
                "much as one that raises it.",
                {"np.abs(dX)": "dX"},
            ),
            Mistake(
                "absolute value after the maximum",
                "The order matters: the maximum of signed values passes over a large negative one before its "
                "size is looked at.",
                {"np.abs(dX).max(axis=1)": "np.abs(dX.max(axis=1))"},
            ),
            Mistake(
                "every label for every image",
                "Each image gets the gradients of the whole batch's classes. Row n of the upstream gradient "
                "should pick out image n's class alone.",
                {"np.arange(len(X))": ":"},
            ),
            Mistake(
                "predicted class",
                "These are the maps of the classes that the model predicts. The caller chooses which class "
                "to ask about, and it need not be the winner.",
                {", y]": ", scores.argmax(axis=1)]"},
            ),
            Mistake("score as its own gradient", SCORE_AS_SLOPE, {"= 1": "= scores[np.arange(len(X)), y]"}),
            Mistake(
                "gradient of the softmax loss",
                "This is the gradient of the softmax loss, which mixes in every other class. A saliency map "
                "asks about one raw score.",
                {
                    "np.zeros_like(scores)": "np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)",
                    "] = 1": "] -= 1",
                },
            ),
        ),
    ),
    Exercise(
        "visualization.fooling:make_fooling_image",
        3,
        fooling_cases,
        harness.fooling,
        equivalent={
            **ONLY_ROW,
            "dscores[0, target_y] = 1 -> dscores[0, target_y] = 2": "the gradient is divided by its length",
        },
        mistakes=(
            *step_mistakes("+= step_size"),
            Mistake(
                "never stops early",
                "The steps go on after the target class has won, so the image changes more than it needs to.",
                {"break": "pass"},
            ),
            Mistake(
                "always takes a step",
                "An image that already has the target class is changed all the same. Look at the scores "
                "before each step, the first included.",
                {"if scores.argmax() == target_y": "if _ and scores.argmax() == target_y"},
            ),
            Mistake(
                "gradient at the original image",
                "Every step uses the scores and gradient of the original image. Both change as the image "
                "does.",
                {"model.forward(X_fooling)": "model.forward(X)"},
            ),
            Mistake(
                "one step too many",
                "One more step is taken after the scores already favour the target. Look at the scores "
                "before changing the image, not after.",
                {
                    "    if scores.argmax() == target_y:\n        break\n": "",
                    "norm(g)": "norm(g)\n    if scores.argmax() == target_y:\n        break",
                },
            ),
        ),
    ),
    Exercise(
        "visualization.dreams:class_visualization_update_step",
        2,
        class_step_cases,
        harness.class_step,
        equivalent=ONLY_ROW,
        mistakes=(
            *step_mistakes("img + learning_rate")[:2],
            Mistake(
                "penalty without its factor 2",
                "The penalty pulls only half as hard as it should. It has no factor of one half in front to "
                "cancel what differentiating a square brings down.",
                {"2 * l2_reg": "l2_reg"},
            ),
            Mistake(
                "penalty added",
                "The penalty pushes pixels away from zero. The objective is being raised, so what should be "
                "kept small is subtracted.",
                {"- 2 * l2_reg": "+ 2 * l2_reg"},
            ),
            Mistake(
                "penalty left out",
                "The step follows the score alone. The network's backward pass knows nothing of the penalty, "
                "whose gradient you must bring in yourself.",
                {" - 2 * l2_reg * img": ""},
            ),
            Mistake("all scores", ALL_SCORES, {"np.zeros_like": "np.ones_like"}),
        ),
    ),
    Exercise(
        "visualization.dreams:deepdream_step",
        2,
        dream_step_cases,
        harness.dream_step,
        mistakes=(
            *step_mistakes("img + learning_rate"),
            Mistake("divided by the mean size", OTHER_NORM, {"np.linalg.norm(g)": "np.abs(g).mean()"}),
            Mistake(
                "sum of the outputs",
                "This raises the plain sum of the layer's outputs, so all are pushed alike. With squares, "
                "each is pushed in proportion to how active it already is.",
                {"model.backward(out,": "model.backward(np.ones_like(out),"},
            ),
            Mistake(
                "layer ignored",
                "The network runs all the way to its scores. The forward pass should stop at the layer "
                "asked for.",
                {", end=layer": ""},
            ),
        ),
    ),
]
