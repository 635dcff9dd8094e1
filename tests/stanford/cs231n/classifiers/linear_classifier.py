from __future__ import print_function

import numpy as np
from cs231n.classifiers.linear_svm import *
from cs231n.classifiers.softmax import *
from past.builtins import xrange


class LinearClassifier(object):
    def __init__(self):
        self.W = None

    def train(self, X, y, learning_rate=1e-3, reg=1e-5, num_iters=100, batch_size=200, verbose=False):
        if self.W is None:
            self.W = np.random.randn(X.shape[1], y.max() + 1) / 1000
        seen = []
        for _ in xrange(num_iters):
            rows = np.random.choice(len(X), batch_size)
            value, slope = self.loss(X[rows], y[rows], reg)
            self.W -= learning_rate * slope
            seen.append(value)
        return seen

    def predict(self, X):
        return (X @ self.W).argmax(1)

    def loss(self, X_batch, y_batch, reg):
        pass


class LinearSVM(LinearClassifier):
    def loss(self, X_batch, y_batch, reg):
        return svm_loss_vectorized(self.W, X_batch, y_batch, reg)


class Softmax(LinearClassifier):
    def loss(self, X_batch, y_batch, reg):
        return softmax_loss_vectorized(self.W, X_batch, y_batch, reg)
