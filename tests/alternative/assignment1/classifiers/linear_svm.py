def svm_loss_naive(W, X, y, reg):
    shortfalls, columns = [], 2 * reg * W.T
    for j, template in enumerate(W.T):
        for x, label in zip(X, y, strict=True):
            shortfall = 1 - x @ (W[:, label] - template)
            if j != label and shortfall >= 0:
                shortfalls.append(shortfall)
                columns[[j, label]] += np.outer([1, -1], x) / len(X)
    return sum(shortfalls) / len(X) + reg * np.linalg.norm(W) ** 2, columns.T


def svm_loss_vectorized(W, X, y, reg):
    true = np.arange(W.shape[1]) == y[:, None]
    scores = np.einsum("nd,dc->nc", X, W)
    shortfall = 1 + scores - scores[true][:, None]
    charged = (shortfall >= 0) & ~true
    slopes = charged - true * np.count_nonzero(charged, axis=1, keepdims=True)
    loss = shortfall[charged].sum() / len(y) + reg * np.vdot(W, W)
    return loss, np.einsum("nc,nd->dc", slopes, X) / len(y) + 2 * reg * W
