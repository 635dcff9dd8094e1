def affine_forward(x, w, b):
    folded = w.reshape(*x.shape[1:], -1)
    return np.tensordot(x, folded, x.ndim - 1) + b, {"x": x, "folded": folded}


def affine_backward(dout, cache):
    dx = np.einsum("nm,...m->n...", dout, cache.pop("folded"))
    dw = np.einsum("n...,nm->...m", cache.pop("x"), dout)
    return dx, dw.reshape(-1, dout.shape[1]), np.einsum("nm->m", dout)
