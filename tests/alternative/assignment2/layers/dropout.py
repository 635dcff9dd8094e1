def dropout_forward(x, dropout_param):
    p, mode = dropout_param["p"], dropout_param["mode"]
    if mode not in ("train", "test"):
        raise ValueError(f"dropout_param['mode'] must be 'train' or 'test', not {mode!r}.")
    if not 0 < p <= 1:
        raise ValueError(f"dropout_param['p'] is the share to keep, above 0 and at most 1, not {p}.")
    if "seed" in dropout_param:
        np.random.seed(dropout_param["seed"])

    if mode == "test":
        return x, None
    dropped = np.random.binomial(1, 1 - p, x.shape[::-1]).T == 1
    return np.where(dropped, 0, x / p), {"dropped": dropped, "p": p}


def dropout_backward(dout, cache):
    if cache is None:
        return dout
    dx = dout / cache.pop("p")
    dx[cache.pop("dropped")] = 0
    return dx
