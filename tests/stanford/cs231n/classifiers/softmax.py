import numpy as np
from past.builtins import xrange


def softmax_loss_naive(W, X, y, reg):
    total, slope = reg * (W**2).sum(), 2 * reg * W
    for n in xrange(len(X)):
        odds = np.exp(X[n] @ W - max(X[n] @ W))
        total -= np.log(odds[y[n]] / odds.sum()) / len(X)
        for c in xrange(len(odds)):
            slope[:, c] += X[n] * (odds[c] / odds.sum() - (c == y[n])) / len(X)
    return total, slope


def softmax_loss_vectorized(W, X, y, reg):
    right, s = np.eye(W.shape[1])[y], X @ W
    log_p = s - np.logaddexp.reduce(s, 1)[:, None]
    return reg * (W**2).sum() - (right * log_p).sum() / len(X), X.T @ (np.exp(log_p) - right) / len(
        X
    ) + 2 * reg * W
