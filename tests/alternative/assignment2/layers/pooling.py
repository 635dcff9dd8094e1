def max_pool_forward_naive(x, pool_param):
    window, stride = (pool_param["pool_height"], pool_param["pool_width"]), pool_param["stride"]
    every_place = np.arange(x.size).reshape(x.shape)
    places = np.lib.stride_tricks.sliding_window_view(every_place, window, (2, 3))[:, :, ::stride, ::stride]
    return x.take(places).max((4, 5)), [x, places]


def max_pool_backward_naive(dout, cache):
    x, places = cache
    winners = x.take(places) == x.take(places).max((4, 5), keepdims=True)
    shares = winners * (dout / winners.sum((4, 5)))[..., None, None]
    return np.bincount(places.ravel(), shares.ravel(), x.size).reshape(x.shape)


def avg_pool_forward_naive(x, pool_param):
    def averager(side, window):
        offsets = np.arange(side) - np.arange(0, side - window + 1, pool_param["stride"])[:, None]
        return ((offsets >= 0) & (offsets < window)) / window

    down = averager(x.shape[2], pool_param["pool_height"])
    across = averager(x.shape[3], pool_param["pool_width"])
    return down @ x @ across.T, {"down": down, "across": across}


def avg_pool_backward_naive(dout, cache):
    return cache["down"].T @ dout @ cache["across"]
