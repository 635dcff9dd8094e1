"""Plain stochastic gradient descent: the pattern that the other update rules follow."""

from typing import Any

import numpy as np

Config = dict[str, Any]


def with_defaults(config: Config | None, **defaults: Any) -> Config:
    """Fill in the keys that `config` lacks, and return it."""
    config = {} if config is None else config
    for key, value in defaults.items():
        config.setdefault(key, value)
    return config


def start_at_zero(config: Config, w: np.ndarray, *keys: str) -> None:
    """On the first step, create the arrays that a rule remembers."""
    for key in keys:
        if key not in config:
            config[key] = np.zeros_like(w)


def sgd(w: np.ndarray, dw: np.ndarray, config: Config | None = None) -> tuple[np.ndarray, Config]:
    """Step against the gradient. `config` may hold "learning_rate"."""
    config = with_defaults(config, learning_rate=1e-2)
    return w - config["learning_rate"] * dw, config
