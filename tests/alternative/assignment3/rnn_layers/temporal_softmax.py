def temporal_softmax_loss(x, y, mask):
    loss, dx = 0.0, np.zeros(x.shape)
    for n, t in np.argwhere(mask):
        p = np.exp(x[n, t] - max(x[n, t]))
        p /= p.sum()
        loss -= np.log(p[y[n, t]] + 1e-12)
        p[y[n, t]] -= 1
        dx[n, t] = p
    return loss / len(x), dx / len(x)
