def word_embedding_forward(x, W):
    one_hot = np.equal.outer(x, np.arange(len(W))).astype(W.dtype)
    return one_hot @ W, one_hot


def word_embedding_backward(dout, cache):
    return np.tensordot(cache, dout, axes=([0, 1], [0, 1]))
