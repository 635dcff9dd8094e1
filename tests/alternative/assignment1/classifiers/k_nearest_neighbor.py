class KNearestNeighbor:
    def compute_distances_two_loops(self, X):
        import math

        return np.array([[math.dist(known, query) for query in X] for known in self.X_train]).T

    def compute_distances_one_loop(self, X):
        gaps = (self.X_train - query for query in X)
        return np.stack([np.einsum("td,td->t", gap, gap) ** 0.5 for gap in gaps])

    def compute_distances_no_loops(self, X):
        middle = self.X_train.mean(0)
        a, b = X - middle, self.X_train - middle
        lengths = np.add.outer(np.einsum("qd,qd->q", a, a), np.einsum("td,td->t", b, b))
        return np.abs(lengths - 2 * np.einsum("qd,td->qt", a, b)) ** 0.5

    def predict_labels(self, dists, k=1):
        from collections import Counter

        winners = np.zeros(len(dists))
        for i, nearest in enumerate(np.argpartition(dists, k - 1)[:, :k]):
            votes = Counter(self.y_train[nearest].tolist())
            winners[i] = max(sorted(votes), key=votes.get)
        return winners
