def spatial_groupnorm_forward(x, gamma, beta, G, gn_param):
    def group_mean(values):
        parts = np.split(values, G, axis=1)
        means = np.concatenate([part.mean((1, 2, 3), keepdims=True) for part in parts], axis=1)
        return means.repeat(x.shape[1] // G, axis=1)

    centred = x - group_mean(x)
    spread = np.sqrt(group_mean(centred**2) + gn_param.get("eps", 1e-5))
    return beta + gamma / spread * centred, [group_mean, centred / spread, gamma / spread]


def spatial_groupnorm_backward(dout, cache):
    group_mean, unit, gain = cache
    direct = dout * gain
    dgamma, dbeta = np.einsum("nchw,nchw->c", dout, unit), np.einsum("nchw->c", dout)
    dx = direct - group_mean(direct) - unit * group_mean(direct * unit)
    return dx, dgamma.reshape(1, -1, 1, 1), dbeta.reshape(1, -1, 1, 1)
