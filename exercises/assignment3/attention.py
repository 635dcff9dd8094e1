"""Attention, with one head and with several, and position encoding. All of it is optional."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.draw import normal
from exercises.harness.attention import attend_backward
from exercises.harness.calls import forward_of, returns
from exercises.sequences import AFFINE, small

NOTEBOOK = "4_attention"


def random_mask(rng: np.random.Generator, T: int, S: int) -> np.ndarray:
    """Each query may attend to two or more keys, and never to all."""
    return rng.permuted(np.arange(S) < rng.integers(2, S, (T, 1)), axis=1)


def attention_cases(gradients: bool, rng: np.random.Generator) -> Iterator[Case]:
    def inputs(N: int, T: int, S: int, D: int, E: int, **mask: np.ndarray) -> Values:
        upstream = normal(rng, dout=(N, T, E)) if gradients else {}
        return normal(rng, q=(N, T, D), k=(N, S, D), v=(N, S, E)) | mask | upstream

    yield Case(inputs(2, 3, 5, 6, 4), "no mask")
    yield Case(inputs(3, 4, 4, 5, 2, mask=np.tri(4, dtype=bool)), "a causal mask")
    yield Case(inputs(2, 4, 6, 3, 5, mask=random_mask(rng, 4, 6)), "a mask that is not square")
    yield Case(inputs(1, 1, 4, 2, 3), "one query")
    yield Case(inputs(3, 3, 3, 3, 3), "all sizes equal")
    large = inputs(2, 3, 4, 5, 2, mask=random_mask(rng, 3, 4))
    large["q"][:, :, 0], large["k"][:, :, 0] = [70, -90, 0], 50
    yield Case(large, "scores in the thousands")
    forbidden = inputs(2, 3, 3, 4, 5, mask=np.tri(3, dtype=bool))
    forbidden["q"][:, :, 0], forbidden["k"][:, :, 0] = [70, 90, 0], [0, 0, 50]
    yield Case(forbidden, "a masked key whose score is thousands above the rest")


def multi_head_cases(gradients: bool, rng: np.random.Generator) -> Iterator[Case]:
    def inputs(N: int, T: int, S: int, D: int, num_heads: int, **mask: np.ndarray) -> Values:
        arrays = normal(rng, x=(N, T, D), memory=(N, S, D)) | small(
            rng, Wq=(D, D), Wk=(D, D), Wv=(D, D), Wo=(D, D)
        )
        upstream = normal(rng, dout=(N, T, D)) if gradients else {}
        return arrays | {"num_heads": num_heads} | mask | upstream

    yield Case(inputs(2, 4, 5, 6, 3), "no mask")
    yield Case(inputs(3, 5, 5, 4, 2, mask=np.tri(5, dtype=bool)), "a causal mask")
    yield Case(inputs(1, 3, 4, 6, 2, mask=random_mask(rng, 3, 4)), "a batch of one")
    yield Case(inputs(2, 1, 4, 3, 1), "one head and one query")


def position_cases(rng: np.random.Generator) -> Iterator[Case]:
    """There are no numbers to draw, so the sizes are drawn."""
    yield Case({"T": int(rng.integers(3, 8)), "D": 8})
    yield Case({"T": int(rng.integers(11, 20)), "D": 2 * int(rng.integers(2, 6))})
    yield Case({"T": int(rng.integers(3, 9)), "D": 2}, "one frequency")
    yield Case({"T": 1, "D": 2 * int(rng.integers(2, 9))}, "one position")


EXERCISES = [
    Exercise(
        "attention.dot_product:attention_forward",
        points=0,
        cases=partial(attention_cases, False),
        driver=forward_of("out", "weights"),
        mistakes=(
            Mistake(
                "scores not scaled",
                "The dot products are not scaled. They grow with the length of the vectors, and the softmax "
                "of large scores has almost no gradient.",
                {"q.shape[2] ** -0.5": "1"},
            ),
            Mistake(
                "divided by D",
                "The scores are divided by D. A sum of D random terms grows only like the square root of D.",
                {"-0.5": "-1.0"},
            ),
            Mistake(
                "mask inverted",
                "The mask is read the wrong way round. Here True means that the query may attend to the key.",
                {"np.where(mask,": "np.where(~mask,"},
            ),
            Mistake(
                "masked scores set to zero",
                "A masked key still gets weight, because a score of zero is an ordinary score. Which score "
                "does the softmax turn into zero?",
                {"-np.inf": "0"},
            ),
            Mistake(
                "shifted by a masked score",
                "When a masked key has by far the largest score, shifting by it leaves every allowed "
                "exponential at zero. Take the masked keys out before you look for the largest score.",
                {
                    "np.where(mask, scores, -np.inf)": "scores",
                    "weights /= ": "weights *= 1 if mask is None else mask\nweights /= ",
                },
            ),
            Mistake(
                "masked after the softmax",
                "The masked weights are zero, but the rest no longer add up to 1. The softmax must be over "
                "the allowed keys alone.",
                {
                    "np.where(mask, scores, -np.inf)": "scores",
                    "return weights @": "weights *= 1 if mask is None else mask\nreturn weights @",
                },
            ),
        ),
    ),
    Exercise(
        "attention.dot_product:attention_backward",
        points=0,
        cases=partial(attention_cases, True),
        driver=partial(attend_backward, ("dq", "dk", "dv")),
        cache_from="attention_forward",
        mistakes=(
            Mistake(
                "scale left out",
                "dv is right, but dq and dk are too large by the factor that the scores were divided by.",
                {"dq = scale *": "dq =", "dk = scale *": "dk ="},
            ),
            Mistake(
                "softmax treated entry by entry",
                "Each weight is treated as depending on its own score alone, like a sigmoid. Raising one "
                "score also lowers every other weight in its row.",
                {"np.sum(dweights * weights, axis=2, keepdims=True)": "dweights * weights"},
            ),
            Mistake(
                "softmax skipped",
                "The gradient of the weights is used as that of the scores. The softmax lies between them.",
                {"weights * (dweights - np.sum(dweights * weights, axis=2, keepdims=True))": "dweights"},
            ),
        ),
    ),
    Exercise(
        "attention.multi_head:multi_head_attention_forward",
        points=0,
        cases=partial(multi_head_cases, False),
        driver=forward_of("out", "weights"),
        calls=("attention_forward", *AFFINE),
        mistakes=(
            Mistake(
                "mask not passed on",
                "The mask has no effect. Every head needs it.",
                {"(q, k, v, mask)": "(q, k, v)"},
            ),
            Mistake(
                "output not projected",
                "The heads' outputs are side by side, but nothing mixes them. That is the job of Wo.",
                {"merged @ Wo": "merged"},
            ),
            Mistake(
                "heads merged by reshaping",
                "The weights are right, but the output mixes up positions. A reshape only regroups numbers "
                "in the order they lie in: the axis of heads has to move next to the columns first.",
                {"merge_heads(heads, num_heads)": "heads.reshape(x.shape)"},
            ),
            Mistake(
                "scaled by the full width",
                "The scores are divided by the root of D. Each head's vectors are shorter than that, and it "
                "is their length that counts.",
                {"(q, k, v, mask)": "(q / num_heads**0.5, k, v, mask)"},
            ),
        ),
    ),
    Exercise(
        "attention.multi_head:multi_head_attention_backward",
        points=0,
        cases=partial(multi_head_cases, True),
        driver=partial(attend_backward, ("dx", "dmemory", "dWq", "dWk", "dWv", "dWo")),
        cache_from="multi_head_attention_forward",
        calls=("attention_forward", "attention_backward", *AFFINE),
        mistakes=(
            Mistake(
                "memory's gradient from the values alone",
                "dmemory lacks a term. The memory makes both the keys and the values.",
                {"dk @ Wk.T + ": ""},
            ),
            Mistake(
                "Wo not transposed",
                "Only dWo is right. Going back through Wo takes its transpose; it is square, so leaving that "
                "out raises no error.",
                {"Wo.T": "Wo"},
            ),
            Mistake(
                "weight gradients transposed",
                "The four weight gradients are transposed. A row belongs to an input, and a column to an "
                "output.",
                {"(inputs).T @ np.concatenate(doutputs)": "(doutputs).T @ np.concatenate(inputs)"},
            ),
        ),
    ),
    Exercise(
        "attention.position:positional_encoding",
        points=0,
        cases=position_cases,
        driver=returns("encoding"),
        mistakes=(
            Mistake(
                "sines and cosines in two halves",
                "All the sines come first, then all the cosines. Here they alternate, column by column.",
                {"0::2": ": D // 2", "1::2": "D // 2 :"},
            ),
            Mistake(
                "exponent doubled",
                "The frequencies fall too fast. 2j is the index of the sine's column already, so that index "
                "must not be doubled again.",
                {"(np.arange(0, D, 2) / D)": "(2 * np.arange(0, D, 2) / D)"},
            ),
            Mistake(
                "positions counted from one",
                "Each row belongs to the next position. The first position is 0.",
                {"np.arange(T)": "np.arange(1, T + 1)"},
            ),
        ),
    ),
]
