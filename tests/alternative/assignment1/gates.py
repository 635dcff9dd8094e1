def add_forward(x, y):
    return np.add(x, y), {}


def add_backward(dout, cache):
    return [dout] * 2


def multiply_forward(x, y):
    return np.multiply(x, y), lambda dout: (dout * y, dout * x)


def multiply_backward(dout, cache):
    return cache(dout)


def max_forward(x, y):
    return np.where(x > y, x, y), {"share": np.heaviside(x - y, 0.5)}


def max_backward(dout, cache):
    dx = cache.pop("share") * dout
    return dx, dout - dx


def sigmoid_forward(x):
    return (1 + np.tanh(x / 2)) / 2, [x]


def sigmoid_backward(dout, cache):
    small = np.exp(-abs(cache.pop()))
    return dout * small / (1 + small) ** 2
