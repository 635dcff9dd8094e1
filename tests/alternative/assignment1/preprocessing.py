def center(X_train, X):
    return np.subtract(X, np.average(X_train, axis=0), dtype=float)


def feature_scales(X):
    spread = np.linalg.norm(X - np.average(X, axis=0), axis=0) / len(X) ** 0.5
    spread[spread < 1e-8] = 1
    return spread


def principal_components(X):
    _, singular, directions = np.linalg.svd(X - X.mean(0), full_matrices=False)
    return singular**2 / len(X), -directions.T


def reconstruct(X, components, k):
    rest = components[:, k:]
    return X - np.einsum("nd,dj,ej->ne", X, rest, rest)


def pca_whitening(variances, components, k, eps):
    return (components @ np.diag((variances + eps) ** -0.5))[:, :k]


def zca_whitening(variances, components, eps):
    return np.einsum("dj,j,ej->de", components, (variances + eps) ** -0.5, components)
