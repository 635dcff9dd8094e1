def fit_linear_head(features, y, num_classes, reg):
    N, D = features.shape
    rows = np.block([[features, np.ones((N, 1))], [np.sqrt(N * reg) * np.eye(D, D + 1)]])
    targets = np.vstack([np.eye(num_classes)[y], np.zeros((D, num_classes))])
    solution = np.linalg.lstsq(rows, targets, rcond=None)[0]
    return solution[:-1], solution[-1]
