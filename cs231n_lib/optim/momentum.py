"""Update rules that remember a velocity."""

import numpy as np

from cs231n_lib.optim.plain import Config, start_at_zero, with_defaults


def sgd_momentum(w: np.ndarray, dw: np.ndarray, config: Config | None = None) -> tuple[np.ndarray, Config]:
    """Gradient descent with momentum.

    The new velocity is `momentum` times the old one, minus `learning_rate` times the gradient. The weights
    move by the new velocity.

    Args:
        w: Weights, any shape.
        dw: Their gradient, the same shape.
        config: The settings "learning_rate" and "momentum", and the state "velocity".

    Returns:
        next_w: The shape of w.
        config: With the new "velocity".
    """
    config = with_defaults(config, learning_rate=1e-2, momentum=0.9)
    start_at_zero(config, w, "velocity")

    ### BEGIN SOLUTION
    velocity = config["momentum"] * config["velocity"] - config["learning_rate"] * dw
    config["velocity"] = velocity
    return w + velocity, config
    ### END SOLUTION


def sgd_nesterov(w: np.ndarray, dw: np.ndarray, config: Config | None = None) -> tuple[np.ndarray, Config]:
    """Gradient descent with Nesterov's momentum, in the form where w is the look-ahead point.

    The velocity changes just as in `sgd_momentum`. The weights move by `momentum` times the NEW velocity, and
    by one plain gradient step as well.

    The arguments and results are those of `sgd_momentum`.
    """
    config = with_defaults(config, learning_rate=1e-2, momentum=0.9)
    start_at_zero(config, w, "velocity")

    ### BEGIN SOLUTION
    step = -config["learning_rate"] * dw
    velocity = config["momentum"] * config["velocity"] + step
    config["velocity"] = velocity
    return w + config["momentum"] * velocity + step, config
    ### END SOLUTION
