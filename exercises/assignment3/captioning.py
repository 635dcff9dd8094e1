"""The captioning network and its saved model."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, ModelExercise, Values
from exercises.draw import normal
from exercises.harness.recurrent import caption_loss, caption_step, initial_state, sample
from exercises.sequences import (
    CAPTION_MISTAKES,
    EMBEDDING,
    LSTM,
    RNN,
    WORD_LOSS,
    layer_weights,
    padded_captions,
    small,
    union,
    vocabulary,
)

NOTEBOOK = "3_captioning"
CLASS = "classifiers.rnn:CaptioningRNN"
LAYERS = union(RNN, LSTM, EMBEDDING)


def network(rng: np.random.Generator, cell_type: str, words: list[str], D: int, W: int, H: int) -> Values:
    V = len(words)
    params = small(rng, W_proj=(D, H), b_proj=(H,)) | normal(rng, W_embed=(V, W))
    params |= layer_weights(rng, cell_type, W, H) | normal(rng, W_vocab=(H, V)) | small(rng, b_vocab=(V,))
    return {"words": words, "cell_type": cell_type, "params": params}


def loss_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(cell_type: str, words: list[str], lengths: list[int], D: int, W: int, H: int, note: str) -> Case:
        batch = normal(rng, features=(len(lengths), D)) | {"captions": padded_captions(rng, words, lengths)}
        return Case(network(rng, cell_type, words, D, W, H) | batch, note)

    yield case("rnn", vocabulary(8), [4, 1, 2], 6, 2, 4, "captions of different lengths")
    yield case("lstm", vocabulary(7), [2, 5], 5, 4, 3, "captions of different lengths")
    yield case("rnn", vocabulary(6), [3], 2, 5, 3, "a batch of one, with no padding")
    yield case("lstm", vocabulary(6), [1], 4, 3, 5, "one caption of one word")
    yield case("rnn", vocabulary(7, usual=False), [1, 3], 3, 5, 6, "<NULL> is not word 0")
    yield case("lstm", vocabulary(6, usual=False), [3, 1, 2], 5, 7, 2, "<NULL> is not word 0")


def state_cases(rng: np.random.Generator) -> Iterator[Case]:
    for cell_type, N, D, H in [("lstm", 3, 5, 2), ("rnn", 2, 3, 4), ("lstm", 1, 4, 3)]:
        yield Case(network(rng, cell_type, vocabulary(4), D, 1, H) | normal(rng, features=(N, D)))


def step_cases(rng: np.random.Generator) -> Iterator[Case]:
    for cell_type, N, W, H in [("lstm", 5, 2, 3), ("rnn", 3, 4, 5), ("lstm", 1, 3, 2), ("rnn", 1, 2, 3)]:
        batch = {"read": rng.permutation(6)[:N]} | normal(rng, h=(N, H), c=(N, H))
        yield Case(network(rng, cell_type, vocabulary(6), 1, W, H) | batch, "a batch of one" * (N == 1))


def sample_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(cell_type: str, usual: bool, N: int, max_length: int, ends: bool, note: str) -> Case:
        words = vocabulary(14, usual)
        inputs = network(rng, cell_type, words, D=4, W=5, H=6)
        p, end = inputs["params"], words.index("<END>")
        # With small biases and large weights the choice of word moves with the state, and does not settle.
        p["b_vocab"] /= 10
        p["W_embed"] *= 2
        p["b_vocab"][[words.index("<NULL>"), words.index("<START>"), end]] = -50
        features = 3 * rng.standard_normal((N, 4))
        if ends:  # a caption ends as soon as its first hidden unit is positive
            p["W_vocab"][:, end], p["b_vocab"][end] = [1000, 0, 0, 0, 0, 0], 0
            p["Wx"][:, 0] /= 10
            features *= 10
        return Case(inputs | {"features": features, "max_length": max_length}, note)

    yield case("rnn", True, 7, 8, False, "")
    yield case("lstm", True, 16, 9, False, "")
    yield case("lstm", False, 12, 3, False, "<START> is not word 1")
    yield case("rnn", False, 1, 33, False, "one long caption")
    yield case("rnn", True, 40, 5, True, "captions that end at different steps")


TANH_ON_H0 = "The projected features go through a tanh. The first hidden state is the affine map alone."

EXERCISES = [
    Exercise(
        f"{CLASS}.loss",
        points=5,
        cases=loss_cases,
        driver=caption_loss,
        calls=LAYERS + WORD_LOSS,
        loose_axes=("grads['b']", "grads['b_proj']", "grads['b_vocab']"),
        mistakes=(
            *CAPTION_MISTAKES,
            Mistake(
                "tanh on the first state",
                TANH_ON_H0,
                {
                    "vectors, h0,": "vectors, np.tanh(h0),",
                    "(dh0, proj": "(dh0 * (1 - np.tanh(h0) ** 2), proj",
                },
            ),
            Mistake(
                "projection's gradient from the first step's dh",
                "Only the projection's gradients are wrong. They come from dh[:, 0], which belongs to the "
                "state after the first word. The recurrent layer returns the gradient of the state before "
                "it.",
                {"affine_backward(dh0": "affine_backward(dh[:, 0]"},
            ),
        ),
    ),
    Exercise(
        f"{CLASS}.initial_state",
        points=1,
        cases=state_cases,
        driver=initial_state,
        calls=("affine_forward",),
        mistakes=(
            Mistake("tanh on the first state", TANH_ON_H0, {"return h,": "return np.tanh(h),"}),
            Mistake(
                "cell starts as h",
                "The cell starts as a copy of h. In training it starts at zero, and a network must write "
                "captions from the same start that it learned them from.",
                {"np.zeros_like(h)": "h"},
            ),
            Mistake("bias left out", "The projection's bias is missing.", {'p["b_proj"]': '0 * p["b_proj"]'}),
        ),
    ),
    Exercise(
        f"{CLASS}.step",
        points=2,
        cases=step_cases,
        driver=caption_step,
        calls=LAYERS,
        mistakes=(
            Mistake(
                "cell not advanced",
                "The LSTM's new cell is thrown away, and the old one returned. The next step needs both new "
                "halves of the state.",
                {"h, c, _ =": "h, _, _ ="},
            ),
            Mistake(
                "scores from the old state",
                "The scores come from the hidden state before this word was read. Advance the state first.",
                {"affine_forward(h,": "affine_forward(state[0],"},
            ),
            Mistake(
                "probabilities for scores",
                "These are probabilities. Return the scores as the affine layer gives them: the search "
                "takes its own softmax.",
                {"return scores,": "return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True),"},
            ),
        ),
    ),
    Exercise(
        f"{CLASS}.sample",
        points=2,
        cases=sample_cases,
        driver=sample,
        calls=("CaptioningRNN.initial_state", "CaptioningRNN.step", *LAYERS),
        barred=("captioning.decoding",),
        mistakes=(
            Mistake(
                "<START> in column 0",
                "The captions begin with <START>, which pushes every word one column along. <START> is read "
                "but not written.",
                {
                    "    captions[:, t] = words\n": "",
                    "    scores, state =": "    captions[:, t] = words\n    scores, state =",
                },
            ),
            Mistake(
                "word not fed back",
                "The network reads <START> at every step. It needs to read the word that it has just chosen.",
                {"words = scores.argmax": "best = scores.argmax", "t] = words": "t] = best"},
            ),
            Mistake(
                "state not carried",
                "Every step starts from the image's state again, so each word depends on just one word "
                "before it.",
                {"scores, state =": "scores, _ ="},
            ),
            Mistake(
                "cell not carried",
                "The vanilla RNN is right, but the LSTM's cell is empty at every step. It has to be carried "
                "along with the hidden state.",
                {"self.step(words, state)": "self.step(words, (state[0], 0 * state[1]))"},
            ),
            Mistake(
                "all stop at the first <END>",
                "Writing stops for the whole batch as soon as one caption ends. The others have more to say.",
                {
                    "np.empty(": "np.zeros(",
                    "t] = words": "t] = words\n    if (words == self._end).any():\n        break",
                },
            ),
        ),
    ),
    ModelExercise(
        "captioner",
        points=8,
        kinds=("captioner",),
        metric="BLEU-4",
        # The best constant captions that a search on the references finds score 0.126 and 0.308.
        thresholds={"real": (0.13, 0.15), "shapes": (0.35, 0.70)},
    ),
]
