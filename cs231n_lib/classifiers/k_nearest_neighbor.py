"""The k-nearest-neighbour classifier: label a point as the training points closest to it are labelled."""

import numpy as np


class KNearestNeighbor:
    """A kNN classifier with Euclidean distance. Points are rows of D floats; labels are integers from 0."""

    def train(self, X: np.ndarray, y: np.ndarray) -> None:
        """Remember the points X, (num_train, D), and their labels y, (num_train,). Nothing is fitted."""
        if np.ndim(X) != 2 or np.shape(y) != (len(X),):
            raise ValueError(
                f"X must have shape (N, D) and y shape (N,), not {np.shape(X)} and {np.shape(y)}."
            )
        self.X_train = np.asarray(X, dtype=np.float64)  # differences of uint8 pixels would wrap around
        self.y_train = np.asarray(y)

    def predict(self, X: np.ndarray, k: int = 1, num_loops: int = 0) -> np.ndarray:
        """Return a label for each row of X, (num_test, D), using the distances with 0, 1 or 2 loops."""
        versions = {
            0: self.compute_distances_no_loops,
            1: self.compute_distances_one_loop,
            2: self.compute_distances_two_loops,
        }
        if num_loops not in versions:
            raise ValueError(f"num_loops must be 0, 1 or 2, not {num_loops!r}.")
        if not 1 <= k <= len(self.y_train):
            raise ValueError(
                f"k must be from 1 to the number of training points, {len(self.y_train)}, not {k}."
            )
        return self.predict_labels(versions[num_loops](np.asarray(X, dtype=np.float64)), k=k)

    def compute_distances_two_loops(self, X: np.ndarray) -> np.ndarray:
        """Measure every test point against every training point, one pair at a time.

        The distance between points a and b is the square root of the sum over d of (a[d] - b[d])^2.
        Loop over the test points and over the training points, but not over the D coordinates.

        Args:
            X: test points, (num_test, D). The training points are in self.X_train, (num_train, D).

        Returns:
            dists: (num_test, num_train). dists[i, j] is the distance from test point i to training point j.
        """
        ### BEGIN SOLUTION
        dists = np.zeros((len(X), len(self.X_train)))
        for i, test_point in enumerate(X):
            for j, train_point in enumerate(self.X_train):
                dists[i, j] = np.sqrt(np.sum((test_point - train_point) ** 2))
        return dists
        ### END SOLUTION

    def compute_distances_one_loop(self, X: np.ndarray) -> np.ndarray:
        """Compute what compute_distances_two_loops does, with one loop, over the test points.

        Work on one test point at a time: an array of shape (num_test, num_train, D) is too large.
        """
        ### BEGIN SOLUTION
        dists = np.zeros((len(X), len(self.X_train)))
        for i, test_point in enumerate(X):
            dists[i] = np.sqrt(np.sum((self.X_train - test_point) ** 2, axis=1))
        return dists
        ### END SOLUTION

    def compute_distances_no_loops(self, X: np.ndarray) -> np.ndarray:
        """Compute what compute_distances_two_loops does, with no loop or comprehension.

        Build no array of shape (num_test, num_train, D): for 500 and 5,000 images it would take 61 GB.
        A test point may equal a training point. Their distance must then be zero or tiny, never NaN.
        Whatever you do about that must leave the other distances as they are.
        """
        ### BEGIN SOLUTION
        test_norms = np.sum(X**2, axis=1, keepdims=True)
        train_norms = np.sum(self.X_train**2, axis=1)
        squared = test_norms - 2 * (X @ self.X_train.T) + train_norms
        # Rounding can leave a true zero slightly negative.
        return np.sqrt(np.maximum(squared, 0))
        ### END SOLUTION

    def predict_labels(self, dists: np.ndarray, k: int = 1) -> np.ndarray:
        """Let the k training points nearest to each test point vote, one vote each. Loops are allowed.

        The label with the most votes wins. Of labels with equally many, the smallest wins. Among training
        points at exactly the same distance, take whichever you like.

        Args:
            dists: (num_test, num_train), as above. The label of training point j is self.y_train[j].
            k: from 1 to num_train.

        Returns:
            y_pred: (num_test,), the winning labels.
        """
        ### BEGIN SOLUTION
        nearest = np.argsort(dists, axis=1)[:, :k]
        voters = self.y_train[nearest]
        # argmax returns the first of equal counts, which belongs to the smallest label.
        return np.array([np.argmax(np.bincount(labels)) for labels in voters])
        ### END SOLUTION
