"""The vanilla recurrent layer: one time step, then a whole sequence."""

from typing import Any

import numpy as np


def rnn_step_forward(
    x: np.ndarray, prev_h: np.ndarray, Wx: np.ndarray, Wh: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, Any]:
    """Advance the hidden state by one time step: next_h = tanh(x Wx + prev_h Wh + b).

    Args:
        x: this step's input, (N, D).
        prev_h: the hidden state so far, (N, H).
        Wx: input-to-hidden weights, (D, H).
        Wh: hidden-to-hidden weights, (H, H).
        b: biases, (H,).

    Returns:
        next_h: (N, H).
        cache: whatever your `rnn_step_backward` needs.
    """
    ### BEGIN SOLUTION
    next_h = np.tanh(x @ Wx + prev_h @ Wh + b)
    return next_h, (x, prev_h, Wx, Wh, next_h)
    ### END SOLUTION


def rnn_step_backward(dnext_h: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
    """Backpropagate through one time step.

    Args:
        dnext_h: the gradient of the loss with respect to next_h, (N, H).
        cache: from `rnn_step_forward`.

    Returns:
        dx (N, D), dprev_h (N, H), dWx (D, H), dWh (H, H), db (H,).
    """
    ### BEGIN SOLUTION
    x, prev_h, Wx, Wh, next_h = cache
    da = dnext_h * (1 - next_h**2)  # a is the argument of tanh
    dx = da @ Wx.T
    dprev_h = da @ Wh.T
    dWx = x.T @ da
    dWh = prev_h.T @ da
    db = da.sum(axis=0)
    return dx, dprev_h, dWx, dWh, db
    ### END SOLUTION


def rnn_forward(
    x: np.ndarray, h0: np.ndarray, Wx: np.ndarray, Wh: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, Any]:
    """Run the layer along a batch of sequences, with the same weights at every step.

    Args:
        x: the inputs, (N, T, D). T may be 1.
        h0: the hidden state before the first step, (N, H).
        Wx, Wh, b: as in `rnn_step_forward`.

    Returns:
        h: (N, T, H), where h[:, t] is the state after reading x[:, t]. It does not include h0.
        cache: whatever your `rnn_backward` needs.
    """
    ### BEGIN SOLUTION
    states, caches = [], []
    prev_h = h0
    for t in range(x.shape[1]):
        prev_h, cache = rnn_step_forward(x[:, t], prev_h, Wx, Wh, b)
        states.append(prev_h)
        caches.append(cache)
    return np.stack(states, axis=1), (caches, Wx, Wh, b)
    ### END SOLUTION


def rnn_backward(dh: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
    """Backpropagate through time.

    Args:
        dh: (N, T, H). dh[:, t] is the gradient that reaches h[:, t] from the layer above. It leaves out what
            reaches h[:, t] from step t + 1, which is yours to work out.
        cache: from `rnn_forward`.

    Returns:
        dx (N, T, D), dh0 (N, H), dWx (D, H), dWh (H, H), db (H,).
    """
    ### BEGIN SOLUTION
    caches, Wx, Wh, b = cache
    dxs = []
    dprev_h = np.zeros_like(dh[:, 0])
    dWx, dWh, db = np.zeros_like(Wx), np.zeros_like(Wh), np.zeros_like(b)
    for t in reversed(range(dh.shape[1])):
        dx_t, dprev_h, dWx_t, dWh_t, db_t = rnn_step_backward(dh[:, t] + dprev_h, caches[t])
        dxs.append(dx_t)
        dWx += dWx_t
        dWh += dWh_t
        db += db_t
    return np.stack(dxs[::-1], axis=1), dprev_h, dWx, dWh, db
    ### END SOLUTION
