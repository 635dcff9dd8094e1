"""Notice a training run that is set up wrongly, or has gone wrong, and say what to do about it."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from cs231n_lib import optim
from cs231n_lib.solver.state import Arrays

UpdateRule = Callable[[np.ndarray, np.ndarray, dict[str, Any]], tuple[np.ndarray, dict[str, Any]]]

# One bad batch is no divergence: the loss must stay this many times its first value for this many steps.
BLOW_UP, PATIENCE = 50, 10


def find_rule(rule: str | UpdateRule) -> UpdateRule:
    if callable(rule):
        return rule
    if rule not in optim.__all__:
        raise ValueError(f"There is no update rule {rule!r}. Choose one of: {', '.join(optim.__all__)}.")
    return getattr(optim, rule)


def rule_settings(rule: UpdateRule, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return `given` with the rule's own learning rate as the default. Refuse a key that it would ignore."""
    defaults = given
    if rule.__module__.startswith(optim.__name__):  # the library's rules fill in every key that they read
        _, defaults = rule(np.zeros(1), np.ones(1), {})
    if unknown := sorted(given.keys() - defaults.keys()):
        known = [key for key, value in defaults.items() if isinstance(value, float)]
        raise ValueError(f"{rule.__name__} has no setting {unknown[0]!r}. It has: {', '.join(known)}.")
    # A NumPy float64, such as 10 ** rng.uniform(-4, -2, 5)[0], would drag float32 weights up to float64.
    settings = {key: value.item() if isinstance(value, np.generic) else value for key, value in given.items()}
    rate = settings.setdefault("learning_rate", defaults.get("learning_rate"))
    if not isinstance(rate, int | float) or not 0 <= rate < math.inf:
        raise ValueError(f"optim_config['learning_rate'] must be a number, 0 or more, not {rate!r}.")
    return settings


def require_split(data: Mapping[str, Any], split: str) -> None:
    X, y = f"X_{split}", f"y_{split}"
    if X not in data or y not in data:
        raise ValueError(f"The Solver's data needs the keys {X!r} and {y!r}. It has {list(data)}.")
    if len(data[X]) != len(data[y]) or len(data[X]) == 0:
        raise ValueError(
            f"{X} has {len(data[X])} examples and {y} has {len(data[y])}. They need the same number, above 0."
        )


def require_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and (not isinstance(count, int | np.integer) or count < 1):
            raise ValueError(f"{name} must be a whole number, 1 or more, not {count!r}.")


def require_like_params(what: str, arrays: Mapping[str, np.ndarray], params: Arrays) -> None:
    """Broadcasting would otherwise hide an array of the wrong shape."""
    for name, value in params.items():
        if name not in arrays:
            raise ValueError(f"{what} has nothing for the model's parameter {name!r}.")
        if np.shape(arrays[name]) != value.shape:
            raise ValueError(
                f"{what} has shape {np.shape(arrays[name])} for {name!r}, whose shape is {value.shape}."
            )


def has_diverged(losses: list[float]) -> bool:
    return not math.isfinite(losses[-1]) or min(losses[-PATIENCE:]) > BLOW_UP * max(abs(losses[0]), 1)


def divergence_advice(losses: list[float], learning_rate: float) -> str:
    if len(losses) == 1 and not math.isfinite(losses[0]):
        return (
            f"Training stopped: the loss is {losses[0]} before any update, so the learning rate is not "
            "to blame. Look for NaN in the data, inputs that were not scaled, very large initial weights, or "
            "a loss function that overflows."
        )
    return (
        f"Training diverged at step {len(losses)}: the loss began at {losses[0]:.3g} and was last "
        f"{losses[-1]:.3g}. Try a learning rate ten times smaller than {learning_rate:.3g}. If that does not "
        "help, scale the inputs, start from smaller weights, and check the gradients."
    )
