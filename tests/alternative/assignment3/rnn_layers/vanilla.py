def rnn_step_forward(x, prev_h, Wx, Wh, b):
    both, W = np.hstack([x, prev_h]), np.vstack([Wx, Wh])
    a = np.einsum("nk,kh->nh", both, W) + b
    return np.tanh(a), {"both": both, "W": W, "a": a, "D": len(Wx)}


def rnn_step_backward(dnext_h, cache):
    da = dnext_h / np.cosh(cache["a"]) ** 2
    dx, dprev_h = np.split(np.einsum("nh,kh->nk", da, cache["W"]), [cache["D"]], axis=1)
    dWx, dWh = np.split(np.einsum("nk,nh->kh", cache["both"], da), [cache["D"]])
    return dx, dprev_h, dWx, dWh, np.einsum("nh->h", da)


def rnn_forward(x, h0, Wx, Wh, b):
    states = [h0]
    for drive in np.einsum("ntd,dh->tnh", x, Wx) + b:
        states.append(np.tanh(drive + states[-1].dot(Wh)))
    states = np.array(states)
    return states[1:].swapaxes(0, 1), {"x": x, "states": states, "Wx": Wx, "Wh": Wh}


def rnn_backward(dh, cache):
    states = cache["states"]
    da = 1 - states[1:] ** 2
    carried = 0
    for back in range(1, len(da) + 1):
        da[-back] *= dh[:, -back] + carried
        carried = da[-back].dot(cache["Wh"].T)
    dx = np.einsum("tnh,dh->ntd", da, cache["Wx"])
    dWx = np.einsum("ntd,tnh->dh", cache["x"], da)
    return [dx, carried, dWx, np.einsum("tnk,tnh->kh", states[:-1], da), da.sum((0, 1))]
