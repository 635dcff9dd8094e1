def maxout_forward(x, k):
    out = np.maximum.reduceat(x, range(0, x.shape[1], k), axis=1)
    return out, [k, x == out.repeat(k, 1)]


def maxout_backward(dout, cache):
    k, winners = cache
    return winners * dout.repeat(k, 1)
