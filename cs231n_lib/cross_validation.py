"""Choosing k for the kNN classifier without touching the test set."""

from collections.abc import Sequence

import numpy as np

from cs231n_lib.classifiers.k_nearest_neighbor import KNearestNeighbor


def cross_validate(X: np.ndarray, y: np.ndarray, k_choices: Sequence[int], num_folds: int) -> np.ndarray:
    """Measure a KNearestNeighbor's accuracy for each k, holding out each fold in turn.

    Cut the N examples, in the order given, into num_folds consecutive folds as np.array_split does: if N does
    not divide evenly, the first folds are one example longer. To score a fold, train on all the other folds.

    Args:
        X: points, (N, D).
        y: labels, (N,).
        k_choices: the values of k to try.
        num_folds: from 2 to N.

    Returns:
        accuracies: (len(k_choices), num_folds). accuracies[i, f] is the fraction of fold f, from 0 to 1,
            that is labelled correctly with k = k_choices[i].
    """
    ### BEGIN SOLUTION
    accuracies = np.zeros((len(k_choices), num_folds))
    classifier = KNearestNeighbor()
    for fold, held_out in enumerate(np.array_split(np.arange(len(X)), num_folds)):
        classifier.train(np.delete(X, held_out, axis=0), np.delete(y, held_out))
        # The distances do not depend on k, and they are the slow part.
        dists = classifier.compute_distances_no_loops(X[held_out])
        for i, k in enumerate(k_choices):
            accuracies[i, fold] = np.mean(classifier.predict_labels(dists, k) == y[held_out])
    return accuracies
    ### END SOLUTION
