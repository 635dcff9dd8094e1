def cross_validate(X, y, k_choices, num_folds):
    sizes = [len(X) // num_folds + (f < len(X) % num_folds) for f in range(num_folds)]
    fold_of = np.repeat(range(num_folds), sizes)

    def score(k, held_out):
        knn = KNearestNeighbor()
        knn.train(X[~held_out], y[~held_out])
        return np.count_nonzero(knn.predict(X[held_out], k, num_loops=1) == y[held_out]) / held_out.sum()

    return np.array([[score(k, fold_of == f) for f in range(num_folds)] for k in k_choices])
