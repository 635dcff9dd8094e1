"""The long short-term memory layer: one time step, then a whole sequence."""

from typing import Any

import numpy as np

from cs231n_lib.rnn_layers.activations import sigmoid


def lstm_step_forward(
    x: np.ndarray, prev_h: np.ndarray, prev_c: np.ndarray, Wx: np.ndarray, Wh: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Advance the hidden state and the cell by one time step.

    The 4H columns of a = x Wx + prev_h Wh + b are four blocks of H, in the order i, f, o, g. The input,
    forget and output gates i, f and o are the sigmoids of their blocks, and the candidate g is the tanh of
    its block. Then, element by element, next_c = f prev_c + i g and next_h = o tanh(next_c).

    Args:
        x: this step's input, (N, D).
        prev_h: the hidden state so far, (N, H).
        prev_c: the cell so far, (N, H).
        Wx: input-to-hidden weights, (D, 4H).
        Wh: hidden-to-hidden weights, (H, 4H).
        b: biases, (4H,).

    Returns:
        next_h: (N, H).
        next_c: (N, H).
        cache: whatever your `lstm_step_backward` needs.
    """
    ### BEGIN SOLUTION
    a_i, a_f, a_o, a_g = np.split(x @ Wx + prev_h @ Wh + b, 4, axis=1)
    i, f, o, g = sigmoid(a_i), sigmoid(a_f), sigmoid(a_o), np.tanh(a_g)
    next_c = f * prev_c + i * g
    tanh_c = np.tanh(next_c)
    next_h = o * tanh_c
    return next_h, next_c, (x, prev_h, prev_c, Wx, Wh, i, f, o, g, tanh_c)
    ### END SOLUTION


def lstm_step_backward(dnext_h: np.ndarray, dnext_c: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
    """Backpropagate through one time step.

    Args:
        dnext_h: the gradient of the loss with respect to next_h, (N, H).
        dnext_c: the gradient that reaches next_c from the next step, (N, H). It leaves out what reaches
            next_c through next_h.
        cache: from `lstm_step_forward`.

    Returns:
        dx (N, D), dprev_h (N, H), dprev_c (N, H), dWx (D, 4H), dWh (H, 4H), db (4H,).
    """
    ### BEGIN SOLUTION
    x, prev_h, prev_c, Wx, Wh, i, f, o, g, tanh_c = cache
    dc = dnext_c + dnext_h * o * (1 - tanh_c**2)
    da_i = dc * g * i * (1 - i)
    da_f = dc * prev_c * f * (1 - f)
    da_o = dnext_h * tanh_c * o * (1 - o)
    da_g = dc * i * (1 - g**2)
    da = np.hstack([da_i, da_f, da_o, da_g])
    return da @ Wx.T, da @ Wh.T, dc * f, x.T @ da, prev_h.T @ da, da.sum(axis=0)
    ### END SOLUTION


def lstm_forward(
    x: np.ndarray, h0: np.ndarray, Wx: np.ndarray, Wh: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, Any]:
    """Run the layer along a batch of sequences. The cell starts at zero and is not returned.

    Args:
        x: the inputs, (N, T, D). T may be 1.
        h0: the hidden state before the first step, (N, H).
        Wx, Wh, b: as in `lstm_step_forward`.

    Returns:
        h: (N, T, H), where h[:, t] is the hidden state after reading x[:, t]. It does not include h0.
        cache: whatever your `lstm_backward` needs.

    Training is about twice as fast if float32 inputs give float32 outputs. Mind that `np.zeros` makes float64
    unless told otherwise.
    """
    ### BEGIN SOLUTION
    states, caches = [], []
    prev_h, prev_c = h0, np.zeros_like(h0)
    for t in range(x.shape[1]):
        prev_h, prev_c, cache = lstm_step_forward(x[:, t], prev_h, prev_c, Wx, Wh, b)
        states.append(prev_h)
        caches.append(cache)
    return np.stack(states, axis=1), (caches, Wx, Wh, b)
    ### END SOLUTION


def lstm_backward(dh: np.ndarray, cache: Any) -> tuple[np.ndarray, ...]:
    """Backpropagate through time.

    Args:
        dh: (N, T, H). dh[:, t] is the gradient that reaches h[:, t] from the layer above, as in
            `rnn_backward`.
        cache: from `lstm_forward`.

    Returns:
        dx (N, T, D), dh0 (N, H), dWx (D, 4H), dWh (H, 4H), db (4H,).
    """
    ### BEGIN SOLUTION
    caches, Wx, Wh, b = cache
    dxs = []
    dprev_h = np.zeros_like(dh[:, 0])
    dprev_c = np.zeros_like(dprev_h)
    dWx, dWh, db = np.zeros_like(Wx), np.zeros_like(Wh), np.zeros_like(b)
    for t in reversed(range(dh.shape[1])):
        dnext_h = dh[:, t] + dprev_h
        dx_t, dprev_h, dprev_c, dWx_t, dWh_t, db_t = lstm_step_backward(dnext_h, dprev_c, caches[t])
        dxs.append(dx_t)
        dWx += dWx_t
        dWh += dWh_t
        db += db_t
    return np.stack(dxs[::-1], axis=1), dprev_h, dWx, dWh, db
    ### END SOLUTION
