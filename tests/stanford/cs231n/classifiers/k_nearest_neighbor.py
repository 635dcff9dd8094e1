from builtins import object, range

import numpy as np
from past.builtins import xrange


class KNearestNeighbor(object):
    def train(self, X, y):
        self.X_train, self.y_train = X, y

    def predict(self, X, k=1, num_loops=0):
        if num_loops not in (0, 1, 2):
            raise ValueError("num_loops is 0, 1 or 2")
        name = ["no_loops", "one_loop", "two_loops"][num_loops]
        return self.predict_labels(getattr(self, "compute_distances_" + name)(X), k=k)

    def compute_distances_two_loops(self, X):
        table = np.empty((len(X), len(self.X_train)))
        for row in xrange(len(X)):
            for column in range(len(self.X_train)):
                gap = X[row] - self.X_train[column]
                table[row, column] = gap.dot(gap) ** 0.5
        return table

    def compute_distances_one_loop(self, X):
        return np.array([((self.X_train - point) ** 2).sum(1) for point in X]) ** 0.5

    def compute_distances_no_loops(self, X):
        squares = np.add.outer((X**2).sum(1), (self.X_train**2).sum(1))
        return (squares - 2 * np.inner(X, self.X_train)).clip(0) ** 0.5

    def predict_labels(self, dists, k=1):
        labels = np.zeros(len(dists))
        for row, order in enumerate(dists.argsort(1)):
            votes = list(self.y_train[order[:k]])
            labels[row] = max(sorted(votes), key=votes.count)
        return labels
