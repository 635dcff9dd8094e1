"""Training on sequences that are too long to backpropagate through."""

from collections.abc import Callable
from typing import Any

import numpy as np


def truncated_bptt(
    model: Any, streams: np.ndarray, window: int, update: Callable[[dict[str, np.ndarray]], None]
) -> list[float]:
    """Make one pass over long sequences, learning from `window` steps at a time.

    Every column of `streams` but the last is an input exactly once, in order, and its target is the next
    column. The last window is shorter than the others if too few columns are left. The first window starts
    from the model's zero state, and each later one from the state in which the one before it ended.

    Args:
        model: such as a `CharRNN`. It has `zero_state(N)`, and `loss(x, y, h0)` returns loss, grads, last_h.
        streams: N long sequences of integers, (N, L), with L >= 2.
        window: the most time steps to backpropagate through.
        update: changes the model's parameters. Call `update(grads)` after each window, before the next.

    Returns:
        The loss of each window, as the model returned it.
    """
    ### BEGIN SOLUTION
    inputs, targets = streams[:, :-1], streams[:, 1:]
    h = model.zero_state(len(streams))
    losses = []
    for start in range(0, inputs.shape[1], window):
        steps = slice(start, start + window)
        loss, grads, h = model.loss(inputs[:, steps], targets[:, steps], h)
        update(grads)
        losses.append(loss)
    return losses
    ### END SOLUTION
