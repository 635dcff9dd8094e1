"""Learning-rate schedules.

A schedule maps the share of the training that is done, from 0 to 1, to a factor for the learning rate.
"""

import math
from collections.abc import Callable

Schedule = Callable[[float], float]


def cosine() -> Schedule:
    """Fall from the full rate to zero along half a cosine wave."""
    return lambda done: (1 + math.cos(math.pi * done)) / 2


def one_cycle(warm_up: float = 0.25, start: float = 0.04) -> Schedule:
    """Rise from a factor of `start` to 1 in the first `warm_up` of the training, then fall to 0."""
    if not 0 <= warm_up < 1:
        raise ValueError(f"warm_up is a share of the training, at least 0 and below 1, not {warm_up}.")

    def factor(done: float) -> float:
        if done < warm_up:
            return start + (1 - start) * done / warm_up
        return (1 - done) / (1 - warm_up)

    return factor


def step_decay(milestones: tuple[float, ...] = (0.5, 0.75), factor: float = 0.1) -> Schedule:
    """Multiply the rate by `factor` at each milestone."""
    if not all(0 < milestone < 1 for milestone in milestones):
        raise ValueError(f"Milestones are shares of the training, between 0 and 1, not {milestones}.")
    return lambda done: factor ** sum(done >= milestone for milestone in milestones)
