"""Layer normalisation (Ba, Kiros and Hinton, 2016)."""

from typing import Any

import numpy as np


def layernorm_forward(
    x: np.ndarray, gamma: np.ndarray, beta: np.ndarray, ln_param: dict[str, Any]
) -> tuple[np.ndarray, Any]:
    """Standardise each example, then scale each feature by gamma and shift it by beta.

    To standardise a row is to subtract the mean of its D values and divide by sqrt(variance + eps). The
    variance divides by D, not by D - 1. Training and testing are the same, and nothing is remembered.

    Args:
        x: Shape (N, D).
        gamma: Shape (D,).
        beta: Shape (D,).
        ln_param: May hold "eps". Ignore any other key.

    Returns:
        out: Shape (N, D).
        cache: Whatever `layernorm_backward` needs.
    """
    eps = ln_param.get("eps", 1e-5)

    ### BEGIN SOLUTION
    mean = x.mean(axis=1, keepdims=True)
    var = x.var(axis=1, keepdims=True)
    std = np.sqrt(var + eps)
    x_hat = (x - mean) / std
    out = gamma * x_hat + beta
    return out, (x_hat, std, gamma)
    ### END SOLUTION


def layernorm_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Backpropagate through `layernorm_forward`.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, D).
        cache: From `layernorm_forward`.

    Returns:
        dx: Shape (N, D).
        dgamma: Shape (D,).
        dbeta: Shape (D,).
    """
    ### BEGIN SOLUTION
    x_hat, std, gamma = cache
    dbeta = dout.sum(axis=0)
    dgamma = (dout * x_hat).sum(axis=0)

    # gamma varies along the axis that is averaged over, so it cannot be taken out of the means.
    dx_hat = dout * gamma
    through_mean = dx_hat.mean(axis=1, keepdims=True)
    through_var = x_hat * (dx_hat * x_hat).mean(axis=1, keepdims=True)
    dx = (dx_hat - through_mean - through_var) / std
    return dx, dgamma, dbeta
    ### END SOLUTION
