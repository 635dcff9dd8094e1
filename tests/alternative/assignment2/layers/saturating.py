def tanh_forward(x):
    return 2 / (1 + np.exp(-2 * x)) - 1, {"x": x}


def tanh_backward(dout, cache):
    return dout / np.cosh(cache["x"]) ** 2


def sigmoid_forward(x):
    return np.exp(-np.logaddexp(0, -x)), [x]


def sigmoid_backward(dout, cache):
    return dout / (2 + 2 * np.cosh(cache[0]))
