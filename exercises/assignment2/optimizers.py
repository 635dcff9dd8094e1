"""Update rules, and the tuned fully connected network."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, ModelExercise
from exercises.draw import away_from_zero
from exercises.harness.optimizers import take_steps

NOTEBOOK = "2_optimizers"
# Gradients here are at least 1 in size, so where epsilon is added changes a step by far less than this.
TOLERANCE = 3e-5


def steps(rng: np.random.Generator, count: int, shape: tuple[int, ...], config: Any) -> dict[str, Any]:
    gradients = away_from_zero(rng, (count, *shape))
    return {
        "w": 0.1 * rng.standard_normal(shape),
        "gradients": gradients + np.sign(gradients),
        "config": config,
    }


def momentum_cases(rng: np.random.Generator) -> Iterator[Case]:
    under_way = {"learning_rate": 0.05, "momentum": 0.6, "velocity": rng.standard_normal((3, 4))}
    yield Case(steps(rng, 1, (3, 4), under_way), "one step, with a velocity from earlier ones")
    yield Case(steps(rng, 2, (5,), None), "two steps with the default settings")
    yield Case(steps(rng, 5, (2, 3, 4), {"learning_rate": 0.2, "momentum": 0.75}), "five steps")
    yield Case(steps(rng, 3, (4, 2), {"learning_rate": 0.003}), "three steps")
    yield Case(steps(rng, 3, (2, 3), {"learning_rate": 0.1, "momentum": 0.0}), "a momentum of zero")


def adaptive_cases(
    settings: dict[str, float], state: tuple[str, ...], rng: np.random.Generator
) -> Iterator[Case]:
    under_way: dict[str, Any] = {key: 3 if key == "t" else rng.uniform(0.5, 2, (3, 4)) for key in state}
    yield Case(steps(rng, 1, (3, 4), {"learning_rate": 0.05, **under_way}), "one step, after earlier ones")
    yield Case(steps(rng, 2, (5,), None), "two steps with the default settings")
    yield Case(steps(rng, 5, (2, 3, 4), {"learning_rate": 0.1, **settings}), "five steps")
    still = steps(rng, 3, (4, 2), {"learning_rate": 0.03})
    still["gradients"][:, 1] = 0
    yield Case(still, "some gradients are always zero")

    # With a root of 0.4 and an epsilon of 0.2, the divisor is 0.6 whether epsilon is under the root or not.
    steady: dict[str, Any] = {key: 50_000 if key == "t" else np.full(6, 0.4**2) for key in state if settings}
    large = steps(rng, 1, (6,), {"learning_rate": 0.1, "epsilon": 0.2, **steady})
    large["gradients"] = 0.4 * np.sign(large["gradients"])
    yield Case(large, "a large epsilon")


def rule(
    target: str, points: float, state: tuple[str, ...], mistakes: tuple[Mistake, ...], **settings: float
) -> Exercise:
    """`settings` are values, other than the defaults, for an adaptive rule's decay rates."""
    cases = momentum_cases if state == ("velocity",) else partial(adaptive_cases, settings, state)
    driver = partial(take_steps, state)
    return Exercise(
        f"optim.{target}", points, cases, driver, mistakes, tolerance=TOLERANCE, may_change=("w",)
    )


def not_stored(edits: dict[str, str]) -> Mistake:
    hint = "Every step starts from the same state. What the next step needs must be stored back in config."
    return Mistake("state not stored", hint, edits)


def no_root(of: str) -> Mistake:
    hint = "Divide by the ROOT of the squared gradients, so that scaling the loss leaves the step unchanged."
    return Mistake("no square root", hint, {f"np.sqrt({of})": of})


NO_EPSILON = Mistake(
    "no epsilon",
    "A weight whose gradient has always been zero gets zero divided by zero. That is what epsilon is for.",
    {' + config["epsilon"]': ""},
)
STORE_VELOCITY, STORE_CACHE = 'config["velocity"] = velocity\n', 'config["cache"] = cache\n'

EXERCISES = [
    rule(
        "momentum:sgd_momentum",
        2,
        ("velocity",),
        (
            not_stored({STORE_VELOCITY: ""}),
            Mistake(
                "velocity as a sum of gradients",
                "That is PyTorch's convention, where the velocity sums gradients and the learning rate "
                "comes in afterwards. Here the velocity is the step itself, with the sign and the learning "
                "rate inside it.",
                {
                    '- config["learning_rate"] * dw': "+ dw",
                    "w + velocity": 'w - config["learning_rate"] * velocity',
                },
            ),
            Mistake(
                "uphill",
                "The weights move uphill. The velocity already points against the gradient.",
                {"w + velocity": "w - velocity"},
            ),
            Mistake(
                "old velocity used",
                "The weights move by the previous velocity, so each gradient acts one step late.",
                {STORE_VELOCITY: 'velocity, config["velocity"] = config["velocity"], velocity\n'},
            ),
            Mistake(
                "moving average",
                "This velocity is not an average: the new gradient comes in at full strength, and speed "
                "builds up.",
                {"* dw": '* dw * (1 - config["momentum"])'},
            ),
        ),
    ),
    rule(
        "momentum:sgd_nesterov",
        0,
        ("velocity",),
        (
            not_stored({STORE_VELOCITY: ""}),
            Mistake(
                "ordinary momentum",
                "The weights move by the velocity, as in ordinary momentum. Here they look one step "
                "further ahead.",
                {'config["momentum"] * velocity + step': "velocity"},
            ),
        ),
    ),
    rule(
        "adaptive:adagrad",
        1,
        ("cache",),
        (
            not_stored({STORE_CACHE: ""}),
            no_root("cache"),
            NO_EPSILON,
            Mistake(
                "no history",
                "The cache holds only the latest squared gradient. It should be the sum of all of them so "
                "far.",
                {'config["cache"] + dw**2': "dw**2"},
            ),
        ),
    ),
    rule(
        "adaptive:rmsprop",
        2,
        ("cache",),
        (
            not_stored({STORE_CACHE: ""}),
            no_root("cache"),
            NO_EPSILON,
            Mistake(
                "shares swapped",
                "decay_rate is the share of the OLD average that survives. The new gradient gets the small "
                "rest.",
                {'decay = config["decay_rate"]': 'decay = 1 - config["decay_rate"]'},
            ),
            Mistake(
                "old average used",
                "The step divides by the average from before this gradient, which on the first step is zero.",
                {STORE_CACHE: 'cache, config["cache"] = config["cache"], cache\n'},
            ),
        ),
        decay_rate=0.8,
    ),
    rule(
        "adaptive:adam",
        3,
        ("m", "v", "t"),
        (
            not_stored({"config.update(m=m, v=v, t=t)": "config.update(t=t)"}),
            no_root("v_hat"),
            NO_EPSILON,
            Mistake(
                "no bias correction",
                "Both averages start at zero, so at first they are too small, and by different factors. "
                "Correct each before you take the step.",
                {"m / (1 - beta1**t)": "m", "v / (1 - beta2**t)": "v"},
            ),
            Mistake(
                "no bias correction and no count",
                "Both averages start at zero and need correcting for it, and the correction needs a count "
                "of steps.",
                {"m / (1 - beta1**t)": "m", "v / (1 - beta2**t)": "v", ", t=t": ""},
            ),
            Mistake(
                "count raised too late",
                "The correction uses the count from before this step. On the first step that divides by "
                "zero.",
                {"beta1**t": "beta1 ** (t - 1)", "beta2**t": "beta2 ** (t - 1)"},
            ),
            Mistake(
                "count never raised",
                "t never grows. It counts this step too, and with t = 0 the correction divides by zero.",
                {'config["t"] + 1': 'config["t"]'},
            ),
            Mistake(
                "count not stored",
                "The count of steps never advances in config, so every step is corrected as if it were the "
                "first.",
                {", t=t": ""},
            ),
            Mistake(
                "corrected averages stored",
                "The correction is for this step's use only. Stored, it is applied again on every later "
                "step.",
                {"next_w = w": "config.update(m=m_hat, v=v_hat)\nnext_w = w"},
            ),
        ),
        beta1=0.7,
        beta2=0.9,
    ),
    ModelExercise(
        "fc_net",
        points=5,
        kinds=("fc_net",),
        metric="accuracy",
        thresholds={"real": (0.42, 0.52), "shapes": (0.48, 0.66)},
    ),
]
