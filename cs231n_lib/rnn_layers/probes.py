"""Measurements of recurrent layers, made through your own functions."""

import numpy as np

from cs231n_lib import rnn_layers
from cs231n_lib.rnn_layers.cells import BLOCKS, starting_biases

SATURATED = 50.0  # the sigmoid and the tanh of this are both 1


def gradient_reach(cell_type: str, gain: float, forget_bias: float = 0.0, steps: int = 60) -> np.ndarray:
    """Send a gradient into the last hidden state of a random layer, and measure what reaches each input.

    Entry k of the result is the norm of the gradient at the input k steps before the last, as a multiple of
    that at the last. Wh multiplies the length of a typical vector by `gain`.
    """
    N, D, H = 16, 16, 64
    rng = np.random.default_rng(0)
    columns = BLOCKS[cell_type] * H
    Wx = rng.standard_normal((D, columns)) / np.sqrt(D)
    Wh = gain * rng.standard_normal((H, columns)) / np.sqrt(H)
    x = 0.1 * rng.standard_normal((N, steps + 1, D))
    b = starting_biases(cell_type, H, forget_bias)
    h, cache = getattr(rnn_layers, f"{cell_type}_forward")(x, np.zeros((N, H)), Wx, Wh, b)
    dh = np.zeros_like(h)
    dh[:, -1] = rng.standard_normal((N, H))
    dx = getattr(rnn_layers, f"{cell_type}_backward")(dh, cache)[0]
    norms = np.linalg.norm(dx, axis=(0, 2))[::-1]
    return norms / norms[0]


def trace_gates(params: dict[str, np.ndarray], sequence: np.ndarray) -> dict[str, np.ndarray]:
    """Run a `SequenceClassifier`'s LSTM along one sequence, and return its gates and its cell, each (T, H).

    What is in your cache is your own affair, so each gate is read from outside: the step is run again with a
    chosen cell and with other gates held wide open, so that this one alone decides an output.
    """
    Wx, Wh, b = (params[name].astype(float) for name in ("Wx", "Wh", "b"))
    H = len(Wh)
    h, c, zeros = np.zeros((3, 1, H))
    open_f, open_g = (np.repeat(np.eye(4)[block], H) * SATURATED for block in (1, 3))
    step = rnn_layers.lstm_step_forward
    rows = []
    for x in params["W_embed"][sequence, None].astype(float):
        i = step(x, h, zeros, Wx, Wh, b + open_g)[1]
        f = step(x, h, zeros + 1, Wx, Wh, b)[1] - step(x, h, zeros, Wx, Wh, b)[1]
        o = step(x, h, zeros + SATURATED, Wx, Wh, b + open_f)[0]
        h, c, _ = step(x, h, c, Wx, Wh, b)
        rows.append(np.concatenate([i, f, o, c]))
    return dict(
        zip(("input gate", "forget gate", "output gate", "cell"), np.stack(rows, axis=1), strict=True)
    )
