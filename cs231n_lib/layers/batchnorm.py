"""Batch normalisation (Ioffe and Szegedy, 2015)."""

from typing import Any

import numpy as np


def batchnorm_forward(
    x: np.ndarray, gamma: np.ndarray, beta: np.ndarray, bn_param: dict[str, Any]
) -> tuple[np.ndarray, Any]:
    """Standardise each feature, then scale it by gamma and shift it by beta.

    To standardise is to subtract a mean and divide by sqrt(variance + eps).

    In "train" mode, use the mean and variance of this batch. The variance divides by N, not by N - 1. Also
    move the two running statistics towards those two values, and store them back in `bn_param`:

        new running value = momentum * old running value + (1 - momentum) * this batch's value

    In "test" mode, use the running statistics, and leave them as they are.

    Args:
        x: Shape (N, D).
        gamma: Shape (D,).
        beta: Shape (D,).
        bn_param: Holds "mode", and may hold "eps", "momentum", "running_mean" and "running_var". The last two
            have shape (D,) and start at zero.

    Returns:
        out: Shape (N, D).
        cache: Whatever the two backward passes need. It is not used in "test" mode.
    """
    mode = bn_param["mode"]
    if mode not in ("train", "test"):
        raise ValueError(f"bn_param['mode'] must be 'train' or 'test', not {mode!r}.")
    eps = bn_param.get("eps", 1e-5)
    momentum = bn_param.get("momentum", 0.9)
    running_mean = bn_param.setdefault("running_mean", np.zeros(x.shape[1], dtype=x.dtype))
    running_var = bn_param.setdefault("running_var", np.zeros(x.shape[1], dtype=x.dtype))

    ### BEGIN SOLUTION
    if mode == "train":
        mean = x.mean(axis=0)
        var = x.var(axis=0)
        bn_param["running_mean"] = momentum * running_mean + (1 - momentum) * mean
        bn_param["running_var"] = momentum * running_var + (1 - momentum) * var
    else:
        mean, var = running_mean, running_var

    std = np.sqrt(var + eps)
    x_hat = (x - mean) / std
    out = gamma * x_hat + beta
    return out, (x_hat, std, gamma)
    ### END SOLUTION


def batchnorm_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Backpropagate through `batchnorm_forward` in "train" mode, one node of its graph at a time.

    Do not call `batchnorm_backward_alt`.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, D).
        cache: From `batchnorm_forward`.

    Returns:
        dx: Shape (N, D).
        dgamma: Shape (D,).
        dbeta: Shape (D,).
    """
    ### BEGIN SOLUTION
    x_hat, std, gamma = cache
    N = dout.shape[0]
    centred = x_hat * std

    # out = gamma * x_hat + beta
    dbeta = dout.sum(axis=0)
    dgamma = (dout * x_hat).sum(axis=0)
    dx_hat = dout * gamma
    # x_hat = centred / std
    dcentred = dx_hat / std
    dstd = -(dx_hat * centred).sum(axis=0) / std**2
    # std = sqrt(var + eps)
    dvar = dstd / (2 * std)
    # var = mean(centred ** 2): a second path from `centred`, so the gradients add.
    dcentred += 2 * centred * dvar / N
    # centred = x - mean, and mean = sum(x) / N
    dmean = -dcentred.sum(axis=0)
    dx = dcentred + dmean / N
    return dx, dgamma, dbeta
    ### END SOLUTION


def batchnorm_backward_alt(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return what `batchnorm_backward` returns, from the same arguments, by a formula simplified on paper.

    Do not call `batchnorm_backward`.
    """
    ### BEGIN SOLUTION
    x_hat, std, gamma = cache
    N = dout.shape[0]
    dbeta = dout.sum(axis=0)
    dgamma = (dout * x_hat).sum(axis=0)
    dx = gamma / std * (dout - dbeta / N - x_hat * (dgamma / N))
    return dx, dgamma, dbeta
    ### END SOLUTION
