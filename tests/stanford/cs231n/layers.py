from builtins import range
from re import T

import numpy as np


def affine_forward(x, w, b):
    return x.reshape(len(x), -1) @ w + b, (x, w, b)


def affine_backward(dout, cache):
    x, w, b = cache
    return (dout @ w.T).reshape(x.shape), x.reshape(len(x), -1).T @ dout, dout.sum(0)


def relu_forward(x):
    return x.clip(0), x


def relu_backward(dout, cache):
    return np.where(cache > 0, dout, 0)


def _standardize_backward(dz, z, spread, axis):
    return (dz - dz.mean(axis, keepdims=True) - z * (dz * z).mean(axis, keepdims=True)) / spread


def batchnorm_forward(x, gamma, beta, bn_param):
    if bn_param["mode"] not in ("train", "test"):
        raise ValueError("the mode is train or test")
    mean, var = (bn_param.setdefault(key, np.zeros(x.shape[1])) for key in ("running_mean", "running_var"))
    if bn_param["mode"] == "train":
        old = bn_param.get("momentum", 0.9)
        bn_param["running_mean"] = old * mean + (1 - old) * x.mean(0)
        bn_param["running_var"] = old * var + (1 - old) * x.var(0)
        mean, var = x.mean(0), x.var(0)
    spread = np.sqrt(var + bn_param.get("eps", 1e-5))
    z = (x - mean) / spread
    return z * gamma + beta, (z, spread, gamma) if bn_param["mode"] == "train" else None


def batchnorm_backward(dout, cache):
    z, spread, gamma = cache
    dcentred = (dout * gamma - z * (dout * gamma * z).mean(0)) / spread
    return dcentred - dcentred.mean(0), (dout * z).sum(0), dout.sum(0)


def batchnorm_backward_alt(dout, cache):
    z, spread, gamma = cache
    return _standardize_backward(dout * gamma, z, spread, 0), (dout * z).sum(0), dout.sum(0)


def layernorm_forward(x, gamma, beta, ln_param):
    spread = np.sqrt(x.var(1, keepdims=True) + ln_param.get("eps", 1e-5))
    z = (x - x.mean(1, keepdims=True)) / spread
    return z * gamma + beta, (z, spread, gamma)


def layernorm_backward(dout, cache):
    z, spread, gamma = cache
    return _standardize_backward(dout * gamma, z, spread, 1), (dout * z).sum(0), dout.sum(0)


def dropout_forward(x, dropout_param):
    if "seed" in dropout_param:
        np.random.seed(dropout_param["seed"])
    if dropout_param["mode"] == "test":
        return x, (dropout_param, None)
    keep = dropout_param["p"]
    mask = np.random.binomial(1, keep, x.shape) / keep
    return (x * mask).astype(x.dtype), (dropout_param, mask)


def dropout_backward(dout, cache):
    return dout if cache[1] is None else dout * cache[1]


def _windows(rows, columns, height, width, stride):
    for i, j in np.ndindex(rows, columns):
        yield (
            (..., i, j),
            (..., slice(i * stride, i * stride + height), slice(j * stride, j * stride + width)),
        )


def conv_forward_naive(x, w, b, conv_param):
    stride, pad = conv_param["stride"], conv_param["pad"]
    framed = np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)], "constant")
    rows, columns = ((framed.shape[k] - w.shape[k]) // stride + 1 for k in (2, 3))
    out = np.zeros((len(x), len(w), rows, columns))
    for place, window in _windows(rows, columns, *w.shape[2:], stride):
        out[place] = np.einsum("nchw,fchw->nf", framed[window], w) + b
    return out, (x, w, b, conv_param)


def conv_backward_naive(dout, cache):
    x, w, b, conv_param = cache
    stride, pad = conv_param["stride"], conv_param["pad"]
    framed = np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)], "constant")
    dframed, dw = np.zeros(framed.shape), np.zeros(w.shape)
    for place, window in _windows(*dout.shape[2:], *w.shape[2:], stride):
        dframed[window] += np.einsum("nf,fchw->nchw", dout[place], w)
        dw += np.einsum("nf,nchw->fchw", dout[place], framed[window])
    return dframed[..., pad : pad + x.shape[2], pad : pad + x.shape[3]], dw, dout.sum((0, 2, 3))


def max_pool_forward_naive(x, pool_param):
    height, width, stride = (pool_param[key] for key in ("pool_height", "pool_width", "stride"))
    rows, columns = (x.shape[2] - height) // stride + 1, (x.shape[3] - width) // stride + 1
    out = np.zeros(x.shape[:2] + (rows, columns))
    for place, window in _windows(rows, columns, height, width, stride):
        out[place] = x[window].max((2, 3))
    return out, (x, pool_param)


def max_pool_backward_naive(dout, cache):
    x, pool_param = cache
    height, width, stride = (pool_param[key] for key in ("pool_height", "pool_width", "stride"))
    dx = np.zeros(x.shape)
    for place, window in _windows(*dout.shape[2:], height, width, stride):
        best = x[window] == x[window].max((2, 3), keepdims=True)
        dx[window] += best * (dout[place] / best.sum((2, 3)))[..., None, None]
    return dx


def spatial_batchnorm_forward(x, gamma, beta, bn_param):
    last = x.swapaxes(1, 3)
    out, cache = batchnorm_forward(last.reshape(-1, x.shape[1]), gamma, beta, bn_param)
    return out.reshape(last.shape).swapaxes(1, 3), cache


def spatial_batchnorm_backward(dout, cache):
    last = dout.swapaxes(1, 3)
    dx, dgamma, dbeta = batchnorm_backward_alt(last.reshape(-1, dout.shape[1]), cache)
    return dx.reshape(last.shape).swapaxes(1, 3), dgamma, dbeta


def spatial_groupnorm_forward(x, gamma, beta, G, gn_param):
    # gamma and beta are (1, C, 1, 1).
    z, (_, spread, _) = layernorm_forward(x.reshape(len(x) * G, -1), 1, 0, gn_param)
    return z.reshape(x.shape) * gamma + beta, (z, spread, gamma)


def spatial_groupnorm_backward(dout, cache):
    z, spread, gamma = cache
    dx = _standardize_backward((dout * gamma).reshape(z.shape), z, spread, 1).reshape(dout.shape)
    dgamma, dbeta = (d.sum((0, 2, 3), keepdims=True) for d in (dout * z.reshape(dout.shape), dout))
    return dx, dgamma, dbeta


def svm_loss(x, y):
    right = np.eye(x.shape[1])[y]
    excess = (1 - right + x - (x * right).sum(1)[:, None]).clip(0)
    return excess.sum() / len(x), (np.sign(excess) - right * np.sign(excess).sum(1)[:, None]) / len(x)


def softmax_loss(x, y):
    right, log_p = np.eye(x.shape[1])[y], x - np.logaddexp.reduce(x, 1)[:, None]
    return -(right * log_p).sum() / len(x), (np.exp(log_p) - right) / len(x)
