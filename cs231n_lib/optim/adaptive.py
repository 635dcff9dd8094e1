"""Update rules that give each weight a step size of its own.

Each divides by a square root that may be zero. Add "epsilon" to the root to prevent that. (Adding it under
the root is accepted too.)
"""

import numpy as np

from cs231n_lib.optim.plain import Config, start_at_zero, with_defaults


def adagrad(w: np.ndarray, dw: np.ndarray, config: Config | None = None) -> tuple[np.ndarray, Config]:
    """AdaGrad: divide each weight's gradient step by the root of the sum of its squared gradients.

    The sum includes this step's gradient. A weight whose gradient has always been zero stays where it is.

    Args:
        w: Weights, any shape.
        dw: Their gradient, the same shape.
        config: The settings "learning_rate" and "epsilon", and the state "cache", which is that sum.

    Returns:
        next_w: The shape of w.
        config: With the new "cache".
    """
    config = with_defaults(config, learning_rate=1e-2, epsilon=1e-8)
    start_at_zero(config, w, "cache")

    ### BEGIN SOLUTION
    cache = config["cache"] + dw**2
    config["cache"] = cache
    next_w = w - config["learning_rate"] * dw / (np.sqrt(cache) + config["epsilon"])
    return next_w, config
    ### END SOLUTION


def rmsprop(w: np.ndarray, dw: np.ndarray, config: Config | None = None) -> tuple[np.ndarray, Config]:
    """RMSProp: AdaGrad with a moving average of the squared gradients in place of their sum.

    The new average is `decay_rate` parts of the old one and `1 - decay_rate` parts of this step's squared
    gradient. A weight whose gradient has always been zero stays where it is.

    Args:
        w: Weights, any shape.
        dw: Their gradient, the same shape.
        config: The settings "learning_rate", "decay_rate" and "epsilon", and the state "cache", which is that
            average.

    Returns:
        next_w: The shape of w.
        config: With the new "cache".
    """
    config = with_defaults(config, learning_rate=1e-2, decay_rate=0.99, epsilon=1e-8)
    start_at_zero(config, w, "cache")

    ### BEGIN SOLUTION
    decay = config["decay_rate"]
    cache = decay * config["cache"] + (1 - decay) * dw**2
    config["cache"] = cache
    next_w = w - config["learning_rate"] * dw / (np.sqrt(cache) + config["epsilon"])
    return next_w, config
    ### END SOLUTION


def adam(w: np.ndarray, dw: np.ndarray, config: Config | None = None) -> tuple[np.ndarray, Config]:
    """Adam (Kingma and Ba, 2015): RMSProp with a moving average of the gradient too, and bias correction.

    "t" counts the steps, this one included, so the first step uses t = 1. "m" is the moving average of the
    gradient, with decay rate beta1, and "v" that of its square, with decay rate beta2. Both start at zero, so
    for the step each is divided by 1 - (its decay rate)^t. They are stored WITHOUT that correction.
    A weight whose gradient has always been zero stays where it is.

    Args:
        w: Weights, any shape.
        dw: Their gradient, the same shape.
        config: The settings "learning_rate", "beta1", "beta2" and "epsilon", and the state "m", "v" and "t".

    Returns:
        next_w: The shape of w.
        config: With the new "m", "v" and "t".
    """
    config = with_defaults(config, learning_rate=1e-3, beta1=0.9, beta2=0.999, epsilon=1e-8, t=0)
    start_at_zero(config, w, "m", "v")

    ### BEGIN SOLUTION
    beta1, beta2 = config["beta1"], config["beta2"]
    t = config["t"] + 1
    m = beta1 * config["m"] + (1 - beta1) * dw
    v = beta2 * config["v"] + (1 - beta2) * dw**2
    config.update(m=m, v=v, t=t)

    m_hat = m / (1 - beta1**t)
    v_hat = v / (1 - beta2**t)
    next_w = w - config["learning_rate"] * m_hat / (np.sqrt(v_hat) + config["epsilon"])
    return next_w, config
    ### END SOLUTION
