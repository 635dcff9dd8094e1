"""Training a character model: your truncated backpropagation, your clipping and your Adam, put together."""

from typing import Any

import numpy as np

from cs231n_lib import optim
from cs231n_lib.clipping import clip_gradients
from cs231n_lib.text.truncated import truncated_bptt

NO_LIMIT = 1e30  # not infinity, which a correct `clip_gradients` may divide by itself


def train_characters(
    model: Any,
    streams: np.ndarray,
    num_updates: int,
    window: int = 25,
    update_rule: str = "adam",
    learning_rate: float = 5e-3,
    max_norm: float | None = None,
) -> dict[str, np.ndarray]:
    """Train a `CharRNN` on streams of characters (N, L), for as many passes as `num_updates` updates take.

    Returns "loss", per character, and "norm", the gradient's before any clipping, each with an entry an
    update.
    """
    rule = getattr(optim, update_rule)
    configs = {name: {"learning_rate": learning_rate} for name in model.params}
    window = min(window, streams.shape[1] - 1)
    windows_per_pass = (streams.shape[1] - 1) // window
    losses: list[float] = []
    norms: list[float] = []

    def update(grads: dict[str, np.ndarray]) -> None:
        grads, norm = clip_gradients(grads, max_norm or NO_LIMIT)
        norms.append(norm)
        for name, w in model.params.items():
            model.params[name], configs[name] = rule(w, grads[name], configs[name])

    with np.errstate(over="ignore", invalid="ignore"):  # an explosion shows in the results
        for done in range(0, num_updates, windows_per_pass):
            steps = min(windows_per_pass, num_updates - done) * window
            losses += list(truncated_bptt(model, streams[:, : steps + 1], window, update))
    return {"loss": np.array(losses) / window, "norm": np.array(norms)}
