"""Drivers for clipping, the models of text and the captioners."""

from collections.abc import Mapping
from typing import Any

import numpy as np

Outputs = dict[str, Any]


def entries(label: str, value: Any, names: Any) -> Outputs:
    """Name the entries of a returned dict. Whatever is not a dict has none, and they are reported missing."""
    found = value if isinstance(value, Mapping) else {}
    return {f"{label}['{name}']": found[name] for name in names if name in found}


def with_gradients(outputs: Outputs, params: Mapping[str, np.ndarray]) -> Outputs:
    grads = outputs.pop("grads")
    return outputs | entries("grads", grads, params)


def clip(code: Any, grads: dict[str, np.ndarray], max_norm: float) -> Outputs:
    names = list(grads)
    outputs = code.unpack(code.target(grads, max_norm), "clipped", "norm")
    return {"norm": outputs["norm"]} | entries("clipped", outputs["clipped"], names)


def clip_after_zeros(code: Any, grads: dict[str, np.ndarray], max_norm: float) -> Outputs:
    """Zeros come with a real gradient, so that returning zeros for everything earns nothing."""
    zeros = clip(code, {name: np.zeros_like(grad) for name, grad in grads.items()}, max_norm)
    return {f"{name} for zeros": value for name, value in zeros.items()} | clip(code, grads, max_norm)


def char_rnn(code: Any, params: dict, x: np.ndarray, y: np.ndarray | None, h0: np.ndarray) -> Outputs:
    model = code.owner(*params["W_embed"].shape, len(params["Wh"]), dtype=np.float64)
    model.params = params
    if y is None:
        return code.unpack(model.loss(x, None, h0), "scores", "last_h")
    return with_gradients(code.unpack(model.loss(x, y, h0), "loss", "grads", "last_h"), params)


def sequence_classifier(code: Any, params: dict, cell_type: str, X: np.ndarray, y: Any) -> Outputs:
    (V, D), (H, C) = params["W_embed"].shape, params["W_out"].shape
    model = code.owner(V, C, D, H, cell_type, dtype=np.float64)
    model.params = params
    if y is None:
        return {"scores": model.loss(X)}
    return with_gradients(code.unpack(model.loss(X, y), "loss", "grads"), params)


class Recorder:
    """Stands in for a model, and notes what it is given. Its numbers mean nothing, but all depend on it."""

    def __init__(self) -> None:
        self.windows: list[tuple[np.ndarray, np.ndarray, np.ndarray, int]] = []
        self.updates: list[float] = []

    def zero_state(self, N: int) -> np.ndarray:
        return np.zeros((N, 2))

    def loss(self, x: np.ndarray, y: np.ndarray, h0: np.ndarray) -> tuple[float, dict, np.ndarray]:
        if x.shape != y.shape or x.ndim != 2 or x.size == 0:
            raise ValueError(
                f"model.loss needs x and y of one shape (N, T >= 1), not {x.shape} and {y.shape}"
            )
        if np.shape(h0) != (len(x), 2):
            raise ValueError(f"model.loss needs h0 of shape {(len(x), 2)}, not {np.shape(h0)}")
        self.windows.append((x.copy(), y.copy(), h0.copy(), len(self.updates)))
        last_h = np.cos(h0 + np.column_stack([x.sum(axis=1), y.sum(axis=1)]))
        return float(np.sum(last_h**2)), {"w": np.array([x.mean() + last_h.sum()])}, last_h

    def update(self, grads: dict[str, np.ndarray]) -> None:
        self.updates.append(float(grads["w"][0]))


def truncated(code: Any, streams: np.ndarray, window: int) -> Outputs:
    model = Recorder()
    losses = code.target(model, streams, window, model.update)
    if not model.windows:
        return {"the length of each window": []}
    inputs, targets, states, updates_before = zip(*model.windows, strict=True)
    return {
        "the length of each window": [x.shape[1] for x in inputs],
        "x, with the windows joined": np.hstack(inputs),
        "y, with the windows joined": np.hstack(targets),
        "h0 of each window": states,
        "the number of updates before each window": updates_before,
        "what update was given": model.updates,
        "losses": losses,
    }


def vocabulary(code: Any, words: list[str], max_size: int) -> Outputs:
    found = code.target(list(words), max_size)
    if not isinstance(found, Mapping):
        raise TypeError(f"build_vocabulary must return a dict, not a {type(found).__name__}")
    ranked = sorted(found, key=found.__getitem__)
    return {"the list of words by index": ranked, "the indices": [found[word] for word in ranked]}


def captioner(code: Any, words: list[str], cell_type: str, params: dict) -> Any:
    (D, H), W = params["W_proj"].shape, params["W_embed"].shape[1]
    word_to_idx = {word: index for index, word in enumerate(words)}
    sizes = {"input_dim": D, "wordvec_dim": W, "hidden_dim": H}
    model = code.owner(word_to_idx, **sizes, cell_type=cell_type, dtype=np.float64)
    model.params = params
    return model


def caption_loss(code: Any, features: np.ndarray, captions: np.ndarray, **model: Any) -> Outputs:
    outputs = code.unpack(captioner(code, **model).loss(features, captions), "loss", "grads")
    return with_gradients(outputs, model["params"])


def initial_state(code: Any, features: np.ndarray, **model: Any) -> Outputs:
    return code.unpack(captioner(code, **model).initial_state(features), "h", "c")


def caption_step(code: Any, read: np.ndarray, h: np.ndarray, c: np.ndarray, **model: Any) -> Outputs:
    outputs = code.unpack(captioner(code, **model).step(read, (h, c)), "scores", "(h, c)")
    return {"scores": outputs["scores"]} | code.unpack(outputs["(h, c)"], "h", "c")


def sample(code: Any, features: np.ndarray, max_length: int, **model: Any) -> Outputs:
    """Whatever follows a caption's first <END> is overwritten with <END>."""
    captions = captioner(code, **model).sample(features, max_length=max_length)
    if isinstance(captions, np.ndarray) and captions.ndim == 2 and captions.dtype.kind in "iuf":
        end = model["words"].index("<END>")
        captions = np.where(np.logical_or.accumulate(captions == end, axis=1), end, captions)
    return {"captions": captions}


def bleu(code: Any, candidates: list, references: list) -> Outputs:
    outputs = {f"BLEU-{n}": code.target(candidates, references, n) for n in (1, 2, 3)}
    return outputs | {"BLEU-4": code.target(candidates, references)}


def bleu_also_of_nothing(code: Any, candidates: list, references: list) -> Outputs:
    nothing = code.target([[] for _ in candidates], references)
    return bleu(code, candidates, references) | {"BLEU-4 when every candidate is empty": nothing}
