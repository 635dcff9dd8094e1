def attention_forward(q, k, v, mask=None):
    scale = q.shape[-1] ** -0.5
    scores = np.einsum("ntd,nsd->nts", q * scale, k)
    if mask is not None:
        scores = scores - 1e9 * ~mask
    weights = np.exp(scores - np.logaddexp.reduce(scores, axis=2, keepdims=True))
    cache = {"q": q * scale, "k": k * scale, "v": v, "a": weights}
    return np.einsum("nts,nse->nte", weights, v), weights, cache


def attention_backward(dout, cache):
    a = cache["a"]
    jacobian = a[..., None] * (np.eye(a.shape[2]) - a[:, :, None])
    dscores = np.einsum("nte,nje,ntjs->nts", dout, cache["v"], jacobian)
    return (
        dscores @ cache["k"],
        np.einsum("nts,ntd->nsd", dscores, cache["q"]),
        np.einsum("nts,nte->nse", a, dout),
    )
