"""The LSTM layer, the sequence classifier and the vocabulary."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.draw import normal
from exercises.harness.calls import backward, forward_of, returns
from exercises.harness.recurrent import sequence_classifier, vocabulary
from exercises.sequences import (
    AFFINE,
    CACHE_ONLY,
    EMBEDDING,
    LSTM,
    LSTM_STEP,
    RNN,
    SEQUENCE_MISTAKES,
    SHAPE_ONLY,
    SIGMOID,
    TANH,
    THROUGH_TIME_MISTAKES,
    layer_weights,
    sequence_cases,
    small,
    step_cases,
    union,
)

NOTEBOOK = "2_lstm"


def sigmoid_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(normal(rng, x=(3, 5)))
    yield Case({"x": 4 * rng.standard_normal((2, 3, 4))}, "three axes")
    yield Case({"x": np.append(rng.standard_normal(4), [0, 900, -900, 1000, -1000])}, "very large values")


def classifier_cases(rng: np.random.Generator) -> Iterator[Case]:
    def batch(cell_type: str, N: int, T: int, V: int, D: int, H: int, C: int) -> Values:
        params = normal(rng, W_embed=(V, D)) | layer_weights(rng, cell_type, D, H)
        params |= small(rng, W_out=(H, C), b_out=(C,))
        X = rng.permutation(np.resize(np.arange(V), N * T)).reshape(N, T)
        return {"params": params, "cell_type": cell_type, "X": X, "y": rng.integers(C, size=N)}

    yield Case(batch("lstm", 3, 5, 7, 2, 4, 6))
    yield Case(batch("rnn", 5, 4, 6, 3, 2, 7))
    yield Case(batch("lstm", 1, 4, 3, 5, 2, 6), "a batch of one")
    yield Case(batch("rnn", 4, 1, 3, 2, 5, 6), "one time step")
    yield Case(batch("lstm", 2, 3, 5, 6, 4, 7) | {"y": None}, "no labels")


def vocabulary_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(counts: list[int], max_size: int, note: str) -> Case:
        """The counts are in alphabetical order, and the words first appear in the opposite order."""
        letters = sorted(rng.choice(list("abcdefghijklmnopqrstuvwxyz"), len(counts), replace=False))
        words = [str(letter) + "".join(rng.choice(list("aeio"), 2)) for letter in letters]
        rest = rng.permutation(np.repeat(words, np.array(counts) - 1)).tolist()
        return Case({"words": words[::-1] + rest, "max_size": max_size}, note)

    yield case([2, 5, 1, 4, 3], 20, "room for every word")
    yield case([1, 3, 6, 2, 5, 4], 4, "more words than there is room for")
    yield case([2, 3, 1, 3, 2, 3], 7, "equally common words, and just enough room")
    yield case([2, 2, 4, 2, 1, 2], 4, "equally common words, of which some fit")


EXERCISES = [
    Exercise(
        "rnn_layers.activations:sigmoid",
        points=1,
        cases=sigmoid_cases,
        driver=returns("out"),
        version_of="sigmoid_forward",
        mistakes=(
            Mistake(
                "sign of the exponent",
                "This falls from 1 to 0, and the sigmoid rises from 0 to 1. Check the sign in the exponent.",
                body="return 1 / (1 + np.exp(x))",
            ),
            Mistake(
                "infinity over infinity",
                "For large x, exp(x) overflows in both the numerator and the denominator, and their ratio is "
                "NaN. Find a form in which that cannot happen.",
                body="return np.exp(x) / (1 + np.exp(x))",
            ),
        ),
    ),
    Exercise(
        "rnn_layers.lstm:lstm_step_forward",
        points=2,
        cases=partial(step_cases, "lstm", False),
        driver=forward_of("next_h", "next_c"),
        calls=SIGMOID + AFFINE + TANH,
        mistakes=(
            Mistake(
                "gates in PyTorch's order",
                "The last two blocks are swapped, which is PyTorch's order: i, f, g, o. Here it is i, f, o, "
                "g.",
                {"a_i, a_f, a_o, a_g =": "a_i, a_f, a_g, a_o ="},
            ),
            Mistake(
                "forget gate first",
                "The first two blocks are swapped. The input gate comes first here, then the forget gate.",
                {"a_i, a_f, a_o, a_g =": "a_f, a_i, a_o, a_g ="},
            ),
            Mistake(
                "sigmoid for the candidate",
                "g goes through a sigmoid like the gates. It is no gate but the value to write, which may be "
                "negative.",
                {"np.tanh(a_g)": "sigmoid(a_g)"},
            ),
            Mistake(
                "cell not squashed",
                "next_c is right, but next_h shows the raw cell. The cell can grow without bound, so it is "
                "squashed before the output gate.",
                {"o * tanh_c": "o * next_c"},
            ),
            Mistake(
                "output from the old cell",
                "next_h is made from the old cell, so it cannot show what this step wrote.",
                {"np.tanh(next_c)": "np.tanh(prev_c)"},
            ),
            Mistake("bias left out", "The bias is missing from a.", {" + b, 4": ", 4"}),
        ),
    ),
    Exercise(
        "rnn_layers.lstm:lstm_step_backward",
        points=3,
        cases=partial(step_cases, "lstm", True),
        driver=backward("dx", "dprev_h", "dprev_c", "dWx", "dWh", "db", upstream=("dnext_h", "dnext_c")),
        cache_from="lstm_step_forward",
        calls=SIGMOID + AFFINE + TANH,
        loose_axes=("db",),
        mistakes=(
            Mistake(
                "gradient from the next cell dropped",
                "dnext_c is not used. The new cell feeds both next_h and the next step, and the second of "
                "those is the path that lets an LSTM remember.",
                {"dnext_c + ": ""},
            ),
            Mistake(
                "path through next_h dropped",
                "The cell gets only dnext_c. It also feeds next_h, so part of dnext_h reaches it too.",
                {" + dnext_h * o * (1 - tanh_c**2)": ""},
            ),
            Mistake(
                "dprev_c from dnext_c alone",
                "Only dprev_c is wrong: it is made from dnext_c, without the share that reaches the new cell "
                "through next_h.",
                {"dc * f,": "dnext_c * f,"},
            ),
            Mistake(
                "forget gate left out of dprev_c",
                "Only dprev_c is wrong. The old cell was multiplied by something on its way into the new "
                "one.",
                {"dc * f,": "dc,"},
            ),
            Mistake(
                "new cell in the forget gate's gradient",
                "The forget gate's gradient is made from the new cell. Which cell did that gate multiply in "
                "the forward pass?",
                {"dc * prev_c": "dc * (f * prev_c + i * g)"},
            ),
            Mistake(
                "gates' slopes left out",
                "The gradients of the four gates are used as if they were those of a. Each block still has "
                "to go back through its sigmoid or tanh.",
                {" * i * (1 - i)": "", " * f * (1 - f)": "", " * o * (1 - o)": "", " * (1 - g**2)": ""},
            ),
            Mistake(
                "sigmoid's slope for the candidate",
                "g's block goes back through the slope of a sigmoid. In the forward pass it went through "
                "tanh.",
                {"(1 - g**2)": "g * (1 - g)"},
            ),
            Mistake(
                "blocks joined in another order",
                "The last two blocks of the gradient are swapped. Join them in the order that a was split "
                "in.",
                {"da_o, da_g]": "da_g, da_o]"},
            ),
        ),
    ),
    Exercise(
        "rnn_layers.lstm:lstm_forward",
        points=2,
        cases=partial(sequence_cases, "lstm", False),
        driver=forward_of("h"),
        calls=LSTM_STEP,
        equivalent=CACHE_ONLY,
        mistakes=(
            *SEQUENCE_MISTAKES,
            Mistake(
                "cell not carried",
                "Every step starts from an empty cell. The cell is not returned, but it must be handed from "
                "each step to the next.",
                {"prev_h, prev_c, cache =": "prev_h, _, cache ="},
            ),
            Mistake(
                "cell starts as h0",
                "The cell starts as a copy of h0. It should start at zero.",
                {"np.zeros_like(h0)": "h0"},
            ),
        ),
    ),
    Exercise(
        "rnn_layers.lstm:lstm_backward",
        points=3,
        cases=partial(sequence_cases, "lstm", True),
        driver=backward("dx", "dh0", "dWx", "dWh", "db", upstream=("dh",)),
        cache_from="lstm_forward",
        calls=LSTM_STEP,
        loose_axes=("db",),
        equivalent=SHAPE_ONLY,
        mistakes=(
            *THROUGH_TIME_MISTAKES,
            Mistake(
                "cell's gradient not carried",
                "Every step is given zeros as the gradient of its cell. That is true of the last step alone: "
                "the others get theirs from the step after them.",
                {"dx_t, dprev_h, dprev_c,": "dx_t, dprev_h, _,"},
            ),
        ),
    ),
    Exercise(
        "classifiers.sequence:SequenceClassifier.loss",
        points=2,
        cases=classifier_cases,
        driver=sequence_classifier,
        calls=union(RNN, LSTM, EMBEDDING, ("softmax_loss",)),
        loose_axes=("grads['b']", "grads['b_out']"),
        mistakes=(
            Mistake(
                "gradient sent to every step",
                "The loss is right, but every hidden state gets the gradient of the last. The affine layer "
                "read only the last; the others get theirs through time, inside the recurrent layer.",
                {"dh[:, -1] = dlast_h": "dh += dlast_h[:, None]"},
            ),
            Mistake(
                "first state classified",
                "The scores come from the first hidden state, which has read only one symbol.",
                {"(h[:, -1]": "(h[:, 0]", "dh[:, -1]": "dh[:, 0]"},
            ),
            Mistake(
                "states averaged",
                "The scores come from the mean of all the hidden states. This network uses the last alone, "
                "so that it has to remember.",
                {
                    "(h[:, -1]": "(h.mean(axis=1)",
                    "dh[:, -1] = dlast_h": "dh += dlast_h[:, None] / h.shape[1]",
                },
            ),
        ),
    ),
    Exercise(
        "text.vocabulary:build_vocabulary",
        points=1,
        cases=vocabulary_cases,
        driver=vocabulary,
        mistakes=(
            Mistake(
                "ties in order of appearance",
                "Equally common words are in the order in which the text first uses them, as most_common "
                "gives them. They should be in sorted order.",
                {"(-counts[word], word)": "-counts[word]"},
            ),
            Mistake(
                "rarest first",
                "The rarest words come first, so a full vocabulary drops the commonest. Sorting goes upwards "
                "unless you say otherwise.",
                {"-counts[word]": "counts[word]"},
            ),
            Mistake(
                "<UNK> not counted",
                "A full vocabulary has one entry too many. <UNK> takes one of the max_size places.",
                {"[:max_size]": "[: max_size + 1]"},
            ),
        ),
    ),
]
