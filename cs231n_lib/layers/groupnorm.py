"""Group normalisation (Wu and He, 2018)."""

from typing import Any

import numpy as np

from cs231n_lib import layers  # noqa: F401 (for solutions that build on layer norm or batch norm)


def spatial_groupnorm_forward(
    x: np.ndarray, gamma: np.ndarray, beta: np.ndarray, G: int, gn_param: dict[str, Any]
) -> tuple[np.ndarray, Any]:
    """Standardise each group of channels in each image, then scale and shift each channel.

    The first C / G channels are the first group, the next C / G the second, and so on. Every group of every
    image has its own mean and variance, over its channels and all positions. Subtract that mean and divide by
    sqrt(variance + eps). The variance divides by the number of values, not by one less. There are no modes
    and no running statistics.

    Args:
        x: Shape (N, C, H, W).
        gamma: The scales, shape (1, C, 1, 1).
        beta: The shifts, shape (1, C, 1, 1).
        G: The number of groups, which divides C.
        gn_param: May hold "eps".

    Returns:
        out: Shape (N, C, H, W).
        cache: Whatever `spatial_groupnorm_backward` needs.
    """
    eps = gn_param.get("eps", 1e-5)

    ### BEGIN SOLUTION
    groups = x.reshape(len(x), G, -1)
    mean = groups.mean(axis=2, keepdims=True)
    std = np.sqrt(groups.var(axis=2, keepdims=True) + eps)
    x_hat = ((groups - mean) / std).reshape(x.shape)
    out = gamma * x_hat + beta
    return out, (x_hat, std, gamma, G)
    ### END SOLUTION


def spatial_groupnorm_backward(dout: np.ndarray, cache: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Backpropagate through `spatial_groupnorm_forward`.

    Args:
        dout: Gradient of the loss with respect to the output, shape (N, C, H, W).
        cache: From `spatial_groupnorm_forward`.

    Returns:
        dx: Shape (N, C, H, W).
        dgamma: Shape (1, C, 1, 1).
        dbeta: Shape (1, C, 1, 1).
    """
    ### BEGIN SOLUTION
    x_hat, std, gamma, G = cache
    dbeta = dout.sum(axis=(0, 2, 3), keepdims=True)
    dgamma = (dout * x_hat).sum(axis=(0, 2, 3), keepdims=True)

    groups = x_hat.reshape(len(dout), G, -1)
    dgroups = (dout * gamma).reshape(groups.shape)
    through_mean = dgroups.mean(axis=2, keepdims=True)
    through_variance = groups * (dgroups * groups).mean(axis=2, keepdims=True)
    dx = (dgroups - through_mean - through_variance) / std
    return dx.reshape(dout.shape), dgamma, dbeta
    ### END SOLUTION
