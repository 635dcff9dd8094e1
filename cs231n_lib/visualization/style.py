"""Style as the statistics of a layer's channels (Gatys, Ecker and Bethge, 2015)."""

import numpy as np


def gram_matrix(features: np.ndarray, normalize: bool = True) -> np.ndarray:
    """For each image, measure how strongly each pair of channels is active in the same places.

    G[n, i, j] is the sum over all positions of features[n, i] * features[n, j].

    Args:
        features: A layer's output, (N, C, H, W).
        normalize: Whether to divide G by C * H * W.

    Returns:
        G, (N, C, C).
    """
    ### BEGIN SOLUTION
    N, C, H, W = features.shape
    F = features.reshape(N, C, H * W)
    gram = F @ F.transpose(0, 2, 1)
    return gram / (C * H * W) if normalize else gram
    ### END SOLUTION


def style_loss(features: np.ndarray, target_gram: np.ndarray, weight: float) -> tuple[float, np.ndarray]:
    """Compute one layer's style loss, and its gradient.

    The loss is weight * sum((G - target_gram) ** 2), where G is the normalised Gram matrix of the features
    and the sum runs over all images and all pairs of channels.

    Args:
        features: A layer's output, (N, C, H, W).
        target_gram: The Gram matrices to match, (N, C, C). Like every Gram matrix, they are symmetric.
        weight: How much this layer counts.

    Returns:
        The loss, and its gradient with respect to the features, (N, C, H, W).
    """
    ### BEGIN SOLUTION
    N, C, H, W = features.shape
    difference = gram_matrix(features) - target_gram
    loss = weight * np.sum(difference**2)
    dgram = 2 * weight * difference
    # F is both factors of the Gram matrix, and by symmetry the two send back the same gradient.
    dF = 2 * dgram @ features.reshape(N, C, H * W) / (C * H * W)
    return loss, dF.reshape(features.shape)
    ### END SOLUTION
