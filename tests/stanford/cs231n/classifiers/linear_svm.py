from random import shuffle

import numpy as np
from past.builtins import xrange


def svm_loss_naive(W, X, y, reg):
    total, slope = reg * (W**2).sum(), 2 * reg * W
    for point, label in zip(X, y):
        for rival in xrange(W.shape[1]):
            excess = 1 + point @ (W[:, rival] - W[:, label])
            if rival != label and excess > 0:
                total += excess / len(X)
                slope[:, rival] += point / len(X)
                slope[:, label] -= point / len(X)
    return total, slope


def svm_loss_vectorized(W, X, y, reg):
    right, s = np.eye(W.shape[1])[y], X @ W
    excess = (1 - right + s - (s * right).sum(1)[:, None]).clip(0)
    pull = np.sign(excess) - right * np.sign(excess).sum(1)[:, None]
    return excess.sum() / len(X) + reg * (W**2).sum(), X.T @ pull / len(X) + 2 * reg * W
