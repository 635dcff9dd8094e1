def relu_forward(x):
    return (x + abs(x)) / 2, [x >= 0]


def relu_backward(dout, cache):
    dx = np.zeros(dout.shape)
    np.copyto(dx, dout, where=cache.pop())
    return dx
