def spatial_batchnorm_forward(x, gamma, beta, bn_param):
    by_channel = x.swapaxes(0, 1)
    out, inner = batchnorm_forward(by_channel.reshape(len(gamma), -1).T, gamma, beta, bn_param)
    return out.T.reshape(by_channel.shape).swapaxes(0, 1), {"inner": inner}


def spatial_batchnorm_backward(dout, cache):
    by_channel = dout.swapaxes(0, 1)
    dx, *rest = batchnorm_backward(by_channel.reshape(len(by_channel), -1).T, cache["inner"])
    return dx.T.reshape(by_channel.shape).swapaxes(0, 1), *rest
