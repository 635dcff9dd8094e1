"""What the declarations of Assignment 3's recurrent networks share: cases, relations and mistakes."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Mistake, Values
from exercises.draw import normal

BLOCKS = {"rnn": 1, "lstm": 4}

AFFINE = ("affine_forward", "affine_backward")
EMBEDDING = ("word_embedding_forward", "word_embedding_backward")
SIGMOID = ("sigmoid", "sigmoid_forward", "sigmoid_backward")
TANH = ("tanh_forward", "tanh_backward")
RNN_STEP = ("rnn_step_forward", "rnn_step_backward", *AFFINE, *TANH)
LSTM_STEP = ("lstm_step_forward", "lstm_step_backward", *SIGMOID, *AFFINE, *TANH)
RNN = ("rnn_forward", "rnn_backward", *RNN_STEP)
LSTM = ("lstm_forward", "lstm_backward", *LSTM_STEP)
WORD_LOSS = ("temporal_softmax_loss", "softmax_loss")


def union(*groups: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(id for group in groups for id in group))


def small(rng: np.random.Generator, **shapes: tuple[int, ...]) -> Values:
    """Weights small enough that tanh and the gates do not saturate, which would hide a wrong derivative."""
    return {name: array / 2 for name, array in normal(rng, **shapes).items()}


def layer_weights(rng: np.random.Generator, cell_type: str, D: int, H: int) -> Values:
    width = BLOCKS[cell_type] * H
    return small(rng, Wx=(D, width), Wh=(H, width), b=(width,))


def step_cases(cell_type: str, gradients: bool, rng: np.random.Generator) -> Iterator[Case]:
    states = ("h", "c") if cell_type == "lstm" else ("h",)
    sizes = [(3, 5, 4, ""), (6, 2, 3, ""), (1, 3, 2, "a batch of one"), (3, 3, 3, "N, D and H all equal")]
    for N, D, H, note in [*sizes, (2, 3, 1, "one hidden unit")]:
        inputs = normal(rng, x=(N, D), **{f"prev_{state}": (N, H) for state in states})
        upstream = normal(rng, **{f"dnext_{state}": (N, H) for state in states if gradients})
        yield Case(inputs | layer_weights(rng, cell_type, D, H) | upstream, note)


def sequence_cases(cell_type: str, gradients: bool, rng: np.random.Generator) -> Iterator[Case]:
    sizes = [(2, 5, 3, 4, ""), (5, 3, 4, 2, ""), (1, 7, 2, 3, "a batch of one")]
    for N, T, D, H, note in [*sizes, (3, 1, 4, 2, "one time step"), (3, 3, 3, 3, "N, T, D and H all equal")]:
        inputs = normal(rng, x=(N, T, D), h0=(N, H)) | layer_weights(rng, cell_type, D, H)
        yield Case(inputs | (normal(rng, dh=(N, T, H)) if gradients else {}), note)


def vocabulary(V: int, usual: bool = True) -> list[str]:
    """V words. The three special ones come first, as in the data, or else last and in another order."""
    words = [f"word{k}" for k in range(V - 3)]
    return ["<NULL>", "<START>", "<END>", *words] if usual else [*words, "<END>", "<NULL>", "<START>"]


def padded_captions(rng: np.random.Generator, words: list[str], lengths: list[int]) -> np.ndarray:
    """Captions of these numbers of words. All begin with the same word, so that one word recurs."""
    ordinary = [index for index, word in enumerate(words) if word.startswith("word")]
    captions = np.full((len(lengths), max(lengths) + 2), words.index("<NULL>"))
    for row, length in zip(captions, lengths, strict=True):
        middle = [ordinary[0], *rng.choice(ordinary, length - 1)]
        row[: length + 2] = [words.index("<START>"), *middle, words.index("<END>")]
    return captions


# The two layers have the same outline over time, and go wrong in the same ways.
THROUGH_TIME_MISTAKES = (
    Mistake(
        "gradient from the next step dropped",
        "Each hidden state is used twice: by the layer above and by the next time step. Only the gradient "
        "from above is counted here, so nothing flows back through time.",
        {"dh[:, t] + dprev_h": "dh[:, t]"},
    ),
    Mistake(
        "gradient from above only at the last step",
        "Only the last step takes its gradient from dh. The layer above reads the hidden state at every "
        "step, so every step has its own share of dh to add.",
        {"dh[:, t] + dprev_h": "dh[:, t] * (t == dh.shape[1] - 1) + dprev_h"},
    ),
    Mistake(
        "weight gradients overwritten",
        "The gradients of the weights are those of a single time step. The same weights act at every step, "
        "so each step contributes to them.",
        {"dWx += ": "dWx = ", "dWh += ": "dWh = ", "db += ": "db = "},
    ),
    Mistake(
        "weight gradients averaged over time",
        "The gradients of the weights are T times too small. When a value is used in several places, the "
        "chain rule adds their gradients: it does not average them.",
        {"dprev_h, dWx, dWh, db": "dprev_h, *(g / dh.shape[1] for g in (dWx, dWh, db))"},
    ),
    Mistake(
        "steps visited first to last",
        "The loop runs forwards in time. A step's gradient needs that of the step after it, so which step "
        "has to come first?",
        {"reversed(range(dh.shape[1]))": "range(dh.shape[1])", "dxs[::-1]": "dxs"},
    ),
    Mistake(
        "first step skipped",
        "The loop stops before it reaches step 0, so that step's input gets no gradient and dh0 belongs to "
        "a later state. A range never includes its end, also when it counts down.",
        {
            "reversed(range(dh.shape[1]))": "range(dh.shape[1] - 1, 0, -1)",
            "dxs[::-1]": "[np.zeros_like(caches[0][0]), *dxs[::-1]]",
        },
    ),
    Mistake(
        "dx in reverse order",
        "dx holds the right values with time running backwards. They were collected from the last step to "
        "the first, and left in that order.",
        {"dxs[::-1]": "dxs"},
    ),
)


SEQUENCE_MISTAKES = (
    Mistake(
        "time on the first axis",
        "The result has time on its first axis. Here the batch comes first, then time, then the hidden "
        "units.",
        {"axis=1": "axis=0"},
    ),
    Mistake(
        "h0 in the output",
        "The output is one step late: it begins with h0 and lacks the last state. Entry t is the state after "
        "input t has been read.",
        {"np.stack(states": "np.stack([h0, *states[:-1]]"},
    ),
    Mistake(
        "hidden state not carried",
        "Every step starts from h0, so the first step is right and the rest have no past. Each step needs "
        "the hidden state that the step before it made.",
        {"(x[:, t], prev_h": "(x[:, t], h0"},
    ),
)

CAPTION_MISTAKES = (
    Mistake(
        "targets not shifted",
        "The network is asked for the word that it has just read, which it can learn by copying. The target "
        "at each step is the word that comes next.",
        {"captions[:, :-1], captions[:, 1:]": "captions[:, :-1], captions[:, :-1]"},
    ),
    Mistake(
        "padding counted",
        "The padding counts towards the loss, so the network is trained to predict <NULL>. Steps whose "
        "target is padding must be masked.",
        {"targets != self._null": "np.ones(targets.shape, bool)"},
    ),
    Mistake(
        "mask made from the inputs",
        "One step too many counts in each short caption: the one that reads <END>. Whether a step counts "
        "depends on its target, not on its input.",
        {"targets != self._null": "inputs != self._null"},
    ),
    Mistake(
        "<NULL> taken to be 0",
        "This is right only when <NULL> has index 0. The model knows where it is in this vocabulary.",
        {"targets != self._null": "targets != 0"},
    ),
)

# Mutants that no case can catch.
CACHE_ONLY = {
    "caches.append(cache) -> pass": "It changes only the cache, which the backward pass's cases read."
}
SHAPE_ONLY = {"(:, 0) -> (:, -1)": "The step is used only for its shape, which all steps share."}
ANY_SHIFT = "Any shift gives the same softmax. Only a huge gap within a row would tell, and none is checked."
