def lstm_step_forward(x, prev_h, prev_c, Wx, Wh, b):
    both, W = np.hstack([x, prev_h]), np.vstack([Wx, Wh])
    a = (both @ W + b).reshape(len(x), 4, -1).swapaxes(0, 1)
    (i, f, o), g = sigmoid(a[:3]), np.tanh(a[3])
    c = i * g + f * prev_c
    cache = {"both": both, "W": W, "gates": (i, f, o, g), "old": prev_c, "shown": np.tanh(c), "D": len(Wx)}
    return cache["shown"] * o, c, cache


def lstm_step_backward(dnext_h, dnext_c, cache):
    (i, f, o, g), shown = cache["gates"], cache["shown"]
    dc = dnext_c + dnext_h * o * (1 + shown) * (1 - shown)
    slopes = np.hstack([i - i * i, f - f * f, o - o * o, 1 - g * g])
    da = slopes * np.hstack([dc * g, dc * cache["old"], dnext_h * shown, dc * i])
    dx, dprev_h = np.hsplit(np.inner(da, cache["W"]), [cache["D"]])
    dWx, dWh = np.vsplit(np.einsum("nk,nh->kh", cache["both"], da), [cache["D"]])
    return dx, dprev_h, f * dc, dWx, dWh, sum(da)


def lstm_forward(x, h0, Wx, Wh, b):
    states, c, tape = [h0], np.zeros(h0.shape), []
    for column in x.swapaxes(0, 1):
        h, c, cache = lstm_step_forward(column, states[-1], c, Wx=Wx, Wh=Wh, b=b)
        states.append(h)
        tape.append(cache)
    return np.dstack(states[1:]).swapaxes(1, 2), tape


def lstm_backward(dh, cache):
    dprev_h, dprev_c, found = 0, 0, []
    while cache:
        step = cache.pop()
        dx, dprev_h, dprev_c, *shared = lstm_step_backward(dh[:, len(cache)] + dprev_h, dprev_c, step)
        found.insert(0, (dx, *shared))
    dxs, *shared = zip(*found, strict=True)
    return np.stack(dxs, 1), dprev_h, *map(sum, shared)
