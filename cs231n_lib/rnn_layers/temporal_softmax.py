"""The softmax loss at every time step of sequences that differ in length."""

import numpy as np


def temporal_softmax_loss(x: np.ndarray, y: np.ndarray, mask: np.ndarray) -> tuple[float, np.ndarray]:
    """Add up the softmax loss over each sequence's steps, and average those sums over the N sequences.

    Steps where the mask is False, such as padding, add nothing to the loss and get a gradient of zero. The
    result must stay finite when scores are in the thousands. You may use `softmax_loss` from
    `cs231n_lib.layers`.

    Args:
        x: a score for each word of the vocabulary at each step, (N, T, V).
        y: the right words, as integers in [0, V), (N, T).
        mask: booleans, (N, T). At least one is True.

    Returns:
        loss: a number.
        dx: its gradient with respect to x, (N, T, V).
    """
    ### BEGIN SOLUTION
    N, T, _ = x.shape
    n, t = np.indices((N, T))
    shifted = x - x.max(axis=2, keepdims=True)
    dx = np.exp(shifted)
    total = dx.sum(axis=2)
    loss = np.sum(mask * (np.log(total) - shifted[n, t, y])) / N
    dx /= total[:, :, None]  # now the probabilities; in place, because this is the network's largest array
    dx[n, t, y] -= 1
    dx *= mask[:, :, None].astype(x.dtype) / N
    return float(loss), dx
    ### END SOLUTION
