def svm_loss(x, y):
    loss, dx = 0, np.zeros(x.shape)
    for (n, j), score in np.ndenumerate(x):
        if j != y[n] and (shortfall := score - x[n, y[n]] + 1) >= 0:
            loss += shortfall
            dx[n, [j, y[n]]] += 1, -1
    return loss / len(y), dx / len(y)


def softmax_loss(x, y):
    probs = 1 / np.exp(x[:, None, :] - x[:, :, None]).sum(2)
    true = np.eye(x.shape[1], dtype=bool)[y]
    return np.mean(-np.log(probs[true])), (probs - true) / len(y)
