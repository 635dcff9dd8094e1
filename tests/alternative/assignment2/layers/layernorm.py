def layernorm_forward(x, gamma, beta, ln_param):
    from cs231n_lib.layers.batchnorm import batchnorm_forward

    bn_param = {"mode": "train", "eps": ln_param.get("eps", 1e-5)}
    unit, inner = batchnorm_forward(x.T, np.ones(len(x)), np.zeros(len(x)), bn_param)
    return unit.T * gamma + beta, [inner, unit, gamma]


def layernorm_backward(dout, cache):
    from cs231n_lib.layers.batchnorm import batchnorm_backward

    inner, unit, gamma = cache
    return batchnorm_backward((dout * gamma).T, inner)[0].T, np.einsum("nd,dn->d", dout, unit), sum(dout)
