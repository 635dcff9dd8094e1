"""Dropout at test time: average the predictions of many thinned networks."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from cs231n_lib import layers


def thinned(net: Any) -> Any:
    """One of the networks that dropout trains: a copy of a `FullyConnectedNet` with random units removed."""
    sample = copy(net)
    sample.params = dict(net.params)
    dropout_param = {"mode": "train", "p": net.dropout_param["p"]}
    for layer in range(2, net.num_layers + 1):
        # To drop a hidden unit is to scale the weights that leave it: a row of the next layer's matrix.
        weights = net.params[f"W{layer}"]
        factors, _ = layers.dropout_forward(np.ones((len(weights), 1), weights.dtype), dropout_param)
        sample.params[f"W{layer}"] = factors * weights
    return sample


def monte_carlo_average(
    sample_scores: Callable[[], np.ndarray], num_samples: int
) -> tuple[np.ndarray, np.ndarray]:
    """Ask a random classifier several times, and summarise the class probabilities that it gives.

    Args:
        sample_scores: Takes no arguments, and returns other scores of shape (N, C) on each call. Their
            softmax is that sample's probabilities. All the scores of a row may be near 1000.
        num_samples: How many times to call it.

    Returns:
        probs: The mean of the samples' probabilities, shape (N, C).
        spread: Their standard deviation, shape (N, C). The variance divides by num_samples.
    """
    ### BEGIN SOLUTION
    scores = np.stack([sample_scores() for _ in range(num_samples)])
    weights = np.exp(scores - scores.max(axis=2, keepdims=True))
    samples = weights / weights.sum(axis=2, keepdims=True)
    return samples.mean(axis=0), samples.std(axis=0)
    ### END SOLUTION
