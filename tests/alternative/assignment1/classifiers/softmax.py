def softmax_loss_naive(W, X, y, reg):
    import math

    loss, dW = reg * np.vdot(W, W), 2 * reg * W
    for x, label in zip(X, y, strict=True):
        scores = list(x @ W)
        powers = [math.exp(score - max(scores)) for score in scores]
        loss -= math.log(powers[label] / sum(powers)) / len(X)
        for j, power in enumerate(powers):
            dW[:, j] += (power / sum(powers) - (j == label)) * x / len(X)
    return loss, dW


def softmax_loss_vectorized(W, X, y, reg):
    scores = np.einsum("dc,nd->cn", W, X)
    surprise = np.logaddexp.reduce(scores) - scores
    true = np.eye(W.shape[1])[:, y]
    loss = np.vdot(surprise, true) / y.size + reg * np.vdot(W, W)
    return loss, np.einsum("nd,cn->dc", X, np.exp(-surprise) - true) / y.size + 2 * reg * W
