"""The vanilla recurrent layer, embeddings and the temporal softmax."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.draw import normal
from exercises.harness.calls import backward, forward, forward_of, returns
from exercises.sequences import (
    AFFINE,
    ANY_SHIFT,
    CACHE_ONLY,
    RNN_STEP,
    SEQUENCE_MISTAKES,
    SHAPE_ONLY,
    TANH,
    THROUGH_TIME_MISTAKES,
    sequence_cases,
    step_cases,
)

NOTEBOOK = "1_rnn"


def embedding_cases(gradients: bool, rng: np.random.Generator) -> Iterator[Case]:
    def case(words: list[int], N: int, V: int, D: int, note: str) -> Case:
        x = rng.permutation(words).reshape(N, -1)
        upstream = normal(rng, dout=(*x.shape, D)) if gradients else {}
        return Case({"x": x, **normal(rng, W=(V, D)), **upstream}, note)

    yield case([0, 1, 2, 3, 4, 5], 2, 6, 4, "each word once")
    yield case([0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 4, 4], 3, 5, 2, "words that recur")
    yield case([1, 3, 3, 3, 4], 1, 8, 3, "a batch of one, without the vocabulary's last words")
    yield case([2, 2, 0, 4], 4, 5, 3, "one time step")


def softmax_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(mask: np.ndarray, V: int, note: str, offset: float = 0) -> Case:
        x = rng.standard_normal((*mask.shape, V)) + offset * np.resize([1, -2, 0], (*mask.shape, 1))
        y = rng.permutation(np.resize(np.arange(V), mask.size)).reshape(mask.shape)
        return Case({"x": x, "y": y, "mask": mask}, note)

    def padding(*lengths: int) -> np.ndarray:
        return np.arange(max(lengths)) < np.array(lengths)[:, None]

    yield case(padding(4, 4), 5, "every step counts")
    yield case(padding(5, 2, 3), 4, "padding")
    yield case(
        rng.permuted(padding(2, 0, 3, 1, 2), axis=1), 6, "gaps, and a sequence with no step that counts"
    )
    yield case(np.array([[True, False, True, True]]), 3, "a batch of one")
    yield case(padding(1, 0, 1), 4, "one time step")
    yield case(padding(4, 3), 5, "scores in the thousands", offset=1500)


EXERCISES = [
    Exercise(
        "rnn_layers.vanilla:rnn_step_forward",
        points=2,
        cases=partial(step_cases, "rnn", False),
        driver=forward_of("next_h"),
        calls=AFFINE + TANH,
        mistakes=(
            Mistake(
                "no tanh",
                "This is the sum inside the tanh. Without the nonlinearity the state is unbounded, and the "
                "whole sequence is one linear map.",
                {"np.tanh(": "("},
            ),
            Mistake("bias left out", "The bias is missing from the sum inside the tanh.", {" + b)": ")"}),
            Mistake(
                "bias outside the tanh",
                "The bias is added after the tanh. It belongs inside, with the two products.",
                {" + b)": ") + b"},
            ),
            Mistake(
                "Wh transposed",
                "Wh is used the wrong way round. It is square, so no shape error warns you: states are "
                "rows, and Wh multiplies them just as Wx multiplies the input.",
                {"prev_h @ Wh": "prev_h @ Wh.T"},
            ),
        ),
    ),
    Exercise(
        "rnn_layers.vanilla:rnn_step_backward",
        points=3,
        cases=partial(step_cases, "rnn", True),
        driver=backward("dx", "dprev_h", "dWx", "dWh", "db", upstream=("dnext_h",)),
        cache_from="rnn_step_forward",
        calls=AFFINE + TANH,
        loose_axes=("db",),
        mistakes=(
            Mistake(
                "tanh applied twice",
                "The slope of tanh is written in terms of tanh's output, and next_h is that output already. "
                "Here it goes through tanh a second time.",
                {"next_h**2": "np.tanh(next_h) ** 2"},
            ),
            Mistake(
                "tanh skipped",
                "The gradient passes the tanh unchanged. It is the last thing that the forward pass does, "
                "so its slope is the first thing that the backward pass needs.",
                {" * (1 - next_h**2)": ""},
            ),
            Mistake(
                "Wh not transposed",
                "Only dprev_h is wrong. Going back through a matrix product takes the transpose; Wh is "
                "square, so leaving that out raises no error.",
                {"Wh.T": "Wh"},
            ),
            Mistake(
                "dWh transposed",
                "dWh is the transpose of the answer. Its rows belong to the old state and its columns to the "
                "new, as the rows of dWx belong to the input.",
                {"prev_h.T @ da": "da.T @ prev_h"},
            ),
            Mistake(
                "new state in dWh",
                "dWh is made from the new hidden state. Which state did Wh multiply in the forward pass?",
                {"prev_h.T @ da": "next_h.T @ da"},
            ),
            Mistake(
                "db from above the tanh",
                "db skips the tanh. The bias is added inside it, so it gets the same gradient as the "
                "products.",
                {"da.sum": "dnext_h.sum"},
            ),
        ),
    ),
    Exercise(
        "rnn_layers.vanilla:rnn_forward",
        points=2,
        cases=partial(sequence_cases, "rnn", False),
        driver=forward_of("h"),
        calls=RNN_STEP,
        equivalent=CACHE_ONLY,
        mistakes=(
            *SEQUENCE_MISTAKES,
            Mistake(
                "h0 ignored",
                "The sequence starts from zeros. It must start from h0, which is how an image or an earlier "
                "stretch of text gets in.",
                {"prev_h = h0": "prev_h = np.zeros_like(h0)"},
            ),
        ),
    ),
    Exercise(
        "rnn_layers.vanilla:rnn_backward",
        points=4,
        cases=partial(sequence_cases, "rnn", True),
        driver=backward("dx", "dh0", "dWx", "dWh", "db", upstream=("dh",)),
        cache_from="rnn_forward",
        calls=RNN_STEP,
        loose_axes=("db",),
        equivalent=SHAPE_ONLY,
        mistakes=THROUGH_TIME_MISTAKES,
    ),
    Exercise(
        "rnn_layers.embedding:word_embedding_forward",
        points=1,
        cases=partial(embedding_cases, False),
        driver=forward,
        mistakes=(
            Mistake(
                "batch and time flattened",
                "The vectors are in one long list. The output keeps both axes of x, and adds one for the "
                "vector.",
                {"W[x]": "W[x.ravel()]"},
            ),
            Mistake(
                "words counted from one",
                "Each word gets the vector of the word before it in the vocabulary. Indices start at 0.",
                {"W[x]": "W[x - 1]"},
            ),
        ),
    ),
    Exercise(
        "rnn_layers.embedding:word_embedding_backward",
        points=2,
        cases=partial(embedding_cases, True),
        driver=backward("dW"),
        cache_from="word_embedding_forward",
        mistakes=(
            Mistake(
                "repeated words lost",
                "A word that occurs several times keeps the gradient of only one occurrence. Assigning "
                "through an array of indices writes each row once, even with +=; every occurrence has to be "
                "added.",
                {"np.add.at(dW, x, dout)": "dW[x] += dout"},
            ),
            Mistake(
                "words repeated within a step lost",
                "A word that several sequences have at the same step keeps the gradient of only one of "
                "them. Assigning through an array of indices writes each row once, even with +=.",
                {"np.add.at(dW, x, dout)": "for t in range(x.shape[1]): dW[x[:, t]] += dout[:, t]"},
            ),
            Mistake(
                "words repeated within a sequence lost",
                "A word that occurs twice in one sequence keeps the gradient of only one occurrence. "
                "Assigning through an array of indices writes each row once, even with +=.",
                {"np.add.at(dW, x, dout)": "for n in range(len(x)): dW[x[n]] += dout[n]"},
            ),
            Mistake(
                "added to the weights",
                "The gradient is added on top of the vectors themselves. It has their shape, but starts at "
                "zero.",
                {"np.zeros_like(W)": "W.copy()"},
            ),
            Mistake(
                "vocabulary size guessed from the batch",
                "dW stops at the largest word in this batch. It needs a row for every word of the "
                "vocabulary.",
                {"np.zeros_like(W)": "np.zeros((x.max() + 1, W.shape[1]))"},
            ),
        ),
    ),
    Exercise(
        "rnn_layers.temporal_softmax:temporal_softmax_loss",
        points=3,
        cases=softmax_cases,
        driver=returns("loss", "dx"),
        calls=("softmax_loss",),
        equivalent={"x.max -> x.min": ANY_SHIFT},
        mistakes=(
            Mistake(
                "averaged over the steps that count",
                "The loss is an average over words. Here each sequence's steps are added up, and only the "
                "sequences are averaged. If you call softmax_loss, mind what it divides by.",
                {"y])) / N": "y])) / mask.sum()", "(x.dtype) / N": "(x.dtype) / mask.sum()"},
            ),
            Mistake(
                "averaged over all steps",
                "The loss is divided by N times T. Steps are added up, and only the sequences are averaged.",
                {"y])) / N": "y])) / (N * T)", "(x.dtype) / N": "(x.dtype) / (N * T)"},
            ),
            Mistake(
                "gradient not masked",
                "The loss is right, but masked steps still get a gradient. A score that does not affect the "
                "loss has a gradient of zero.",
                {"mask[:, :, None].astype(x.dtype) / N": "1 / N"},
            ),
            Mistake(
                "mask ignored",
                "Every step counts, padding included. The mask must remove steps from the loss and the "
                "gradient.",
                {"mask[:, :, None].astype(x.dtype) / N": "1 / N", "mask * (": "("},
            ),
            Mistake(
                "no shift",
                "exp overflows on large scores. The softmax does not change if one number is subtracted from "
                "all of a step's scores, and each step may have its own.",
                {" - x.max(axis=2, keepdims=True)": ""},
            ),
        ),
    ),
]
