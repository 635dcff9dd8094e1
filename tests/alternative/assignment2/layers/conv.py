def conv_forward_naive(x, w, b, conv_param):
    stride, pad = conv_param["stride"], conv_param["pad"]
    padded = np.zeros(np.add(x.shape, [0, 0, 2 * pad, 2 * pad]))
    inside = np.s_[..., pad : pad + x.shape[2], pad : pad + x.shape[3]]
    padded[inside] = x
    assert not (np.subtract(padded.shape[2:], w.shape[2:]) % stride).any()
    windows = np.lib.stride_tricks.sliding_window_view(padded, w.shape[2:], (2, 3))[:, :, ::stride, ::stride]
    out = np.einsum("ncijuv,fcuv->nfij", windows, w) + b[:, None, None]
    return out, {"padded": padded, "inside": inside, "windows": windows, "w": w, "stride": stride}


def conv_backward_naive(dout, cache):
    w, stride, dpadded = cache["w"], cache["stride"], np.zeros_like(cache.pop("padded"))
    for u, v in np.ndindex(w.shape[2:]):
        reached = dpadded[:, :, u::stride, v::stride][:, :, : dout.shape[2], : dout.shape[3]]
        reached += np.einsum("nfij,fc->ncij", dout, w[:, :, u, v])
    dw = np.einsum("ncijuv,nfij->fcuv", cache["windows"], dout)
    return dpadded[cache["inside"]], dw, np.einsum("nfij->f", dout)
