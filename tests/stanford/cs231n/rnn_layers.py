from __future__ import division, print_function

from builtins import range

import numpy as np


def sigmoid(x):
    return (1 + np.tanh(x / 2)) / 2


def _mix_backward(da, x, prev_h, Wx, Wh):
    return da @ Wx.T, da @ Wh.T, x.T @ da, prev_h.T @ da, da.sum(0)


def rnn_step_forward(x, prev_h, Wx, Wh, b):
    h = np.tanh(b + x @ Wx + prev_h @ Wh)
    return h, (h, x, prev_h, Wx, Wh)


def rnn_step_backward(dnext_h, cache):
    return _mix_backward(dnext_h * (1 - cache[0] ** 2), *cache[1:])


def rnn_forward(x, h0, Wx, Wh, b):
    steps = [(h0, None)]
    for t in range(x.shape[1]):
        steps.append(rnn_step_forward(x[:, t], steps[-1][0], Wx, Wh, b))
    states, tape = zip(*steps[1:])
    return np.stack(states, 1), tape


def rnn_backward(dh, cache):
    back, found = 0, []
    for t in reversed(range(len(cache))):
        dx, back, *shared = rnn_step_backward(dh[:, t] + back, cache[t])
        found.append((dx, *shared))
    dxs, *shared = zip(*found)
    return (np.stack(dxs[::-1], 1), back, *map(sum, shared))


def word_embedding_forward(x, W):
    return W.take(x, 0), (x, len(W))


def word_embedding_backward(dout, cache):
    return np.array([dout[cache[0] == word].sum(0) for word in range(cache[1])])


def lstm_step_forward(x, prev_h, prev_c, Wx, Wh, b):
    *gates, g = np.hsplit(b + x @ Wx + prev_h @ Wh, 4)
    i, f, o = map(sigmoid, gates)
    g = np.tanh(g)
    c = f * prev_c + i * g
    return o * np.tanh(c), c, ((i, f, o, g, prev_c, np.tanh(c)), (x, prev_h, Wx, Wh))


def lstm_step_backward(dnext_h, dnext_c, cache):
    i, f, o, g, prev_c, shown = cache[0]
    dc = dnext_c + dnext_h * o * (1 - shown**2)
    da = [d * s * (1 - s) for d, s in [(dc * g, i), (dc * prev_c, f), (dnext_h * shown, o)]]
    dx, dprev_h, *shared = _mix_backward(np.hstack(da + [dc * i * (1 - g**2)]), *cache[1])
    return (dx, dprev_h, dc * f, *shared)


def lstm_forward(x, h0, Wx, Wh, b):
    steps = [(h0, 0 * h0, None)]
    for t in range(x.shape[1]):
        steps.append(lstm_step_forward(x[:, t], *steps[-1][:2], Wx, Wh, b))
    states, _, tape = zip(*steps[1:])
    return np.stack(states, 1), tape


def lstm_backward(dh, cache):
    back, dc, found = 0, 0, []
    for t in reversed(range(len(cache))):
        dx, back, dc, *shared = lstm_step_backward(dh[:, t] + back, dc, cache[t])
        found.append((dx, *shared))
    dxs, *shared = zip(*found)
    return (np.stack(dxs[::-1], 1), back, *map(sum, shared))


def temporal_affine_forward(x, w, b):
    return x @ w + b, (x, w)


def temporal_affine_backward(dout, cache):
    return dout @ cache[1].T, np.einsum("ntd,ntm->dm", cache[0], dout), dout.sum((0, 1))


def temporal_softmax_loss(x, y, mask, verbose=False):
    right, log_p = np.eye(x.shape[2])[y], x - np.logaddexp.reduce(x, 2)[..., None]
    share = mask[..., None] / len(x)
    return -(share * right * log_p).sum(), share * (np.exp(log_p) - right)
