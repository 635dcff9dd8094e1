def batchnorm_forward(x, gamma, beta, bn_param):
    mode = bn_param["mode"]
    if mode not in ("train", "test"):
        raise ValueError(f"bn_param['mode'] must be 'train' or 'test', not {mode!r}.")
    eps = bn_param.get("eps", 1e-5)
    momentum = bn_param.get("momentum", 0.9)
    mean = running_mean = bn_param.setdefault("running_mean", np.zeros(x.shape[1], dtype=x.dtype))
    var = running_var = bn_param.setdefault("running_var", np.zeros(x.shape[1], dtype=x.dtype))

    if mode == "train":
        mean = np.einsum("nd->d", x) / len(x)
        var = np.einsum("nd,nd->d", x, x) / len(x) - mean**2
        running_mean += (1 - momentum) * (mean - running_mean)
        running_var += (1 - momentum) * (var - running_var)
        bn_param["batches_seen"] = bn_param.get("batches_seen", 0) + 1
    inverse = (var + eps) ** -0.5
    gain = gamma * inverse
    return x * gain + (beta - mean * gain), {"x": x, "mean": mean, "inverse": inverse, "gamma": gamma}


def batchnorm_backward(dout, cache):
    x, mean, inverse, gamma = (cache.pop(key) for key in ("x", "mean", "inverse", "gamma"))
    dshift = dout.sum(0)
    dgain = np.einsum("nd,nd->d", dout, x) - dshift * mean
    dvar = dgain * gamma * -0.5 * inverse**3
    dmean = -dshift * gamma * inverse - 2 * mean * dvar
    return dout * gamma * inverse + (dmean + 2 * x * dvar) / len(x), dgain * inverse, dshift


def batchnorm_backward_alt(dout, cache):
    unit = (cache["x"] - cache["mean"]) * cache["inverse"]
    basis = np.stack([unit, np.ones_like(unit)])
    along = np.einsum("bnd,nd->bd", basis, dout)
    return (dout - np.einsum("bnd,bd->nd", basis, along) / len(dout)) * cache["gamma"] * cache[
        "inverse"
    ], *along
