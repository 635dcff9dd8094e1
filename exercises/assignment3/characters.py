"""Clipping, the character model and truncated backpropagation through time."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.draw import normal
from exercises.harness.recurrent import char_rnn, clip, clip_after_zeros, truncated
from exercises.sequences import EMBEDDING, RNN, WORD_LOSS, layer_weights, small

NOTEBOOK = "1_rnn"


def clipping_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(lengths: tuple[float, ...], max_norm: float, note: str) -> Case:
        """Up to three arrays, each with a norm within a tenth of the one given."""
        arrays = normal(rng, Wx=(3, 4), b=(5,), filters=(2, 3, 2))
        grads = {
            name: array * (length * rng.uniform(0.9, 1.1) / np.linalg.norm(array))
            for (name, array), length in zip(arrays.items(), lengths, strict=False)
        }
        return Case({"grads": grads, "max_norm": max_norm}, note)

    yield case((20, 9, 1), 5.0, "a long gradient")
    yield case((0.5, 1.5, 1), 4.0, "a short gradient")
    yield case((2, 2, 2), 2.5, "each array is short enough, but not all together")
    yield case((0.6,), 0.25, "one array, and a limit below 1")
    yield replace(case((3, 1), 1.0, "these gradients, and also all zeros"), driver=clip_after_zeros)


def model_cases(rng: np.random.Generator) -> Iterator[Case]:
    def batch(N: int, T: int, V: int, D: int, H: int) -> Values:
        params = normal(rng, W_embed=(V, D)) | layer_weights(rng, "rnn", D, H)
        params |= small(rng, W_vocab=(H, V), b_vocab=(V,))
        x, y = (rng.permutation(np.resize(np.arange(V), N * T)).reshape(N, T) for _ in "xy")
        return {"params": params, "x": x, "y": y} | normal(rng, h0=(N, H))

    yield Case(batch(2, 6, 5, 3, 4))
    yield Case(batch(1, 5, 4, 2, 3), "a batch of one")
    yield Case(batch(4, 1, 3, 5, 2), "one time step")
    yield Case(batch(3, 4, 6, 2, 5) | {"y": None}, "no targets")


def window_cases(rng: np.random.Generator) -> Iterator[Case]:
    for N, L, window, note in [
        (3, 13, 4, "windows that fit exactly"),
        (2, 18, 5, "a shorter last window"),
        (4, 12, 3, "as many columns as four whole windows"),
        (1, 8, 6, "one sequence, and a last window of one step"),
        (2, 5, 1, "windows of one step"),
        (3, 4, 9, "a window longer than the sequences"),
    ]:
        yield Case({"streams": rng.permutation(90)[: N * L].reshape(N, L), "window": window}, note)


EXERCISES = [
    Exercise(
        "clipping:clip_gradients",
        points=2,
        cases=clipping_cases,
        driver=clip,
        mistakes=(
            Mistake(
                "each array clipped alone",
                "Each array is shortened by its own factor, which turns the gradient as a whole. One norm "
                "over all the arrays gives one factor for all of them.",
                {"grad * scale": "grad * (max_norm / max(np.linalg.norm(grad), max_norm))"},
            ),
            Mistake(
                "each entry clipped alone",
                "Entries are cut off one by one. That changes the direction and does not bound the length: "
                "scale the whole gradient.",
                {"grad * scale": "np.clip(grad, -max_norm, max_norm)"},
            ),
            Mistake(
                "short gradients stretched",
                "Every gradient is brought to the length max_norm. One that is shorter already must stay as "
                "it is, or the steps could never shrink near a minimum.",
                {"max(norm, max_norm)": "norm"},
            ),
            Mistake(
                "norms added",
                "The arrays' norms are added up. The length of one long vector is the root of the sum of all "
                "its squares, which is less than that.",
                {"np.sqrt(sum(np.sum(grad**2)": "(sum(np.linalg.norm(grad)"},
            ),
            Mistake("no square root", "This is the square of the norm.", {"np.sqrt(": "("}),
            Mistake(
                "norm after clipping",
                "The norm that is returned is the one after clipping. The caller wants to see how long the "
                "gradient was before.",
                {"}, norm": "}, norm * scale"},
            ),
        ),
    ),
    Exercise(
        "classifiers.char_rnn:CharRNN.loss",
        points=3,
        cases=model_cases,
        driver=char_rnn,
        calls=RNN + EMBEDDING + WORD_LOSS,
        loose_axes=("grads['b']", "grads['b_vocab']"),
        mistakes=(
            Mistake(
                "h0 ignored",
                "The network starts from zeros. It must start from h0, which carries the text before this "
                "window.",
                {"vectors, h0,": "vectors, 0 * h0,"},
            ),
            Mistake(
                "last sequence for last step",
                "last_h holds every step of the last sequence. It should hold the last step of every "
                "sequence.",
                {"h[:, -1]": "h[-1]"},
            ),
            Mistake(
                "state not advanced",
                "last_h is the state that came in. The next window needs the one that this window ended in.",
                {"h[:, -1]": "h0"},
            ),
            Mistake(
                "character 0 masked",
                "Steps whose target is 0 are left out. There is no padding here: 0 is a character like any "
                "other.",
                {"np.ones(y.shape, dtype=bool)": "y != 0"},
            ),
        ),
    ),
    Exercise(
        "text.truncated:truncated_bptt",
        points=2,
        cases=window_cases,
        driver=truncated,
        mistakes=(
            Mistake(
                "state reset in each window",
                "Every window starts from the zero state, so the model forgets the text at each cut. Only "
                "the gradient stops there; the hidden state goes on.",
                {"grads, h = ": "grads, _ = "},
            ),
            Mistake(
                "targets not shifted",
                "The targets are the inputs themselves. Each input's target is the column after it.",
                {"streams[:, 1:]": "streams[:, :-1]"},
            ),
            Mistake(
                "short window dropped",
                "Columns that do not fill a whole window are never read. They make a last, shorter window.",
                {"inputs.shape[1], window": "inputs.shape[1] - window + 1, window"},
            ),
            Mistake(
                "overlapping windows",
                "The window moves on by one column at a time. Each window starts where the one before "
                "ended, or the state that it inherits would have read its text already.",
                {"inputs.shape[1], window": "inputs.shape[1]"},
            ),
            Mistake(
                "one update at the end",
                "The parameters change once, after the last window. Truncation pays by learning after every "
                "one.",
                {"    update(grads)\n    losses.append(loss)": "    losses.append(loss)\nupdate(grads)"},
            ),
        ),
    ),
]
