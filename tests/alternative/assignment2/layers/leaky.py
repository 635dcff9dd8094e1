def leaky_relu_forward(x, slope=0.01):
    return np.maximum(x, slope * x), np.where(x < 0, slope, 1)


def leaky_relu_backward(dout, cache):
    return cache * dout


def elu_forward(x, alpha=1.0):
    out = np.where(x >= 0, x, alpha * (np.exp(x) - 1))
    return out, {"out": out, "alpha": alpha}


def elu_backward(dout, cache):
    return np.where(cache["out"] >= 0, dout, dout * (cache["out"] + cache["alpha"]))
