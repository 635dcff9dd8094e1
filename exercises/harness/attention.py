"""Drivers for attention, whose forward passes return their weights beside the output and the cache."""

from typing import Any

import numpy as np

from .recurrent import Outputs, with_gradients


def attend_backward(names: tuple[str, ...], code: Any, /, dout: np.ndarray, **inputs: Any) -> Outputs:
    cache = code.unpack(code.forward(*inputs.values()), "out", "weights", "cache")["cache"]
    return code.unpack(code.target(dout, cache), *names)


def block_backward(code: Any, **inputs: Any) -> Outputs:
    outputs = attend_backward(("dx", "dmemory", "grads"), code, **inputs)
    return with_gradients(outputs, inputs["p"])


def transformer_loss(
    code: Any, words: list[str], params: dict, num_heads: int, grids: np.ndarray, captions: np.ndarray
) -> Outputs:
    word_to_idx = {word: index for index, word in enumerate(words)}
    model = code.owner(word_to_idx, grids.shape[1], *params["W_proj"].shape, num_heads, dtype=np.float64)
    model.params = params
    return with_gradients(code.unpack(model.loss(grids, captions), "loss", "grads"), params)
