"""Time a training step of the LSTM captioner beside PyTorch: python -m benchmarks.captioner

A ratio above 1 means that ours is faster. The sizes are those of the reference captioner on Flickr8k.
"""

from typing import Any

import numpy as np
import torch
from torch.nn import functional

from benchmarks.layers import ROW, Run, compare
from cs231n_lib.captioning_solver import CaptioningSolver
from cs231n_lib.classifiers.rnn import CaptioningRNN

BATCH, STEPS, WORDS, FEATURES, WORD_SIZE, HIDDEN = 128, 13, 2500, 512, 128, 256


def training_step() -> list[Run]:
    """Ours and PyTorch's step of Adam. Each returns the loss."""
    np.random.seed(0)
    vocabulary = {
        word: k for k, word in enumerate(["<NULL>", "<START>", "<END>", *map(str, range(3, WORDS))])
    }
    model = CaptioningRNN(vocabulary, FEATURES, WORD_SIZE, HIDDEN, cell_type="lstm")
    features = np.random.randn(BATCH, FEATURES).astype(np.float32)
    captions = np.random.randint(1, WORDS, (BATCH, STEPS + 1))
    data = {"train_image_idxs": np.arange(BATCH), "train_captions": captions, "word_to_idx": vocabulary}
    solver = CaptioningSolver(model, data, update_rule="adam")

    p = {name: torch.tensor(value) for name, value in model.params.items()}
    lstm = torch.nn.LSTM(WORD_SIZE, HIDDEN, batch_first=True)
    gates = torch.arange(4 * HIDDEN).reshape(4, -1)[[0, 1, 3, 2]].ravel()  # PyTorch's order is i, f, g, o
    weights = [p.pop("Wx").T[gates], p.pop("Wh").T[gates], p.pop("b")[gates], torch.zeros(4 * HIDDEN)]
    lstm.load_state_dict(dict(zip(lstm.state_dict(), weights, strict=True)))
    optimizer = torch.optim.Adam([*(value.requires_grad_() for value in p.values()), *lstm.parameters()])

    def ours() -> Any:
        solver._step(features, captions)
        return solver.loss_history[-1:]

    def peer() -> Any:
        words = torch.from_numpy(captions)
        h0 = torch.addmm(p["b_proj"], torch.from_numpy(features), p["W_proj"])[None]
        h, _ = lstm(functional.embedding(words[:, :-1], p["W_embed"]), (h0, torch.zeros_like(h0)))
        scores = torch.addmm(p["b_vocab"], h.flatten(0, 1), p["W_vocab"])
        loss = functional.cross_entropy(scores, words[:, 1:].ravel(), ignore_index=0, reduction="sum") / BATCH
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return [loss.item()]

    return [ours, peer]


if __name__ == "__main__":
    print(ROW.format("median ms", "ours", "PyTorch", "", "ratio"))
    compare(f"training step of the LSTM captioner, {BATCH} captions", training_step(), rounds=5)
