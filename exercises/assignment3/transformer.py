"""The decoder block and the Transformer captioner. Both are optional."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.draw import normal
from exercises.harness.attention import block_backward, transformer_loss
from exercises.harness.calls import forward_of
from exercises.sequences import (
    AFFINE,
    CAPTION_MISTAKES,
    EMBEDDING,
    WORD_LOSS,
    padded_captions,
    small,
    vocabulary,
)

NOTEBOOK = "4_attention"
ATTENTION = tuple(f"{kind}attention_{way}" for kind in ("", "multi_head_") for way in ("forward", "backward"))
NORMS = (
    "layernorm_forward",
    "layernorm_backward",
    "batchnorm_forward",
    "batchnorm_backward",
    "batchnorm_backward_alt",
)
PARTS = (*ATTENTION, *NORMS, *AFFINE, "relu_forward", "relu_backward")


def block_weights(rng: np.random.Generator, D: int, M: int) -> Values:
    p = small(rng, **{f"W{role}{stage}": (D, D) for stage in "12" for role in "qkvo"})
    p |= normal(rng, **{f"{name}{stage}": (D,) for stage in "123" for name in ("gamma", "beta")})
    p |= small(rng, W_up=(D, M), b_up=(M,), W_down=(M, D), b_down=(D,))
    p["b_up"][:2] = 8, -8  # so that the ReLU always lets something through, and always stops something
    return p


def block_cases(gradients: bool, rng: np.random.Generator) -> Iterator[Case]:
    for N, T, S, D, num_heads, note in [
        (2, 3, 5, 4, 2, ""),
        (1, 4, 4, 6, 3, "a batch of one, with as many words as places"),
        (3, 2, 4, 5, 1, "one head"),
    ]:
        inputs = normal(rng, x=(N, T, D), memory=(N, S, D)) | {
            "p": block_weights(rng, D, 7),
            "num_heads": num_heads,
        }
        yield Case(inputs | (normal(rng, dout=(N, T, D)) if gradients else {}), note)


def loss_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(words: list[str], lengths: list[int], note: str) -> Case:
        V, S, F, D = len(words), 5, 3, 4
        params = normal(
            rng, W_proj=(F, D), b_proj=(D,), W_place=(S, D), W_embed=(V, D), gamma=(D,), beta=(D,)
        )
        params |= block_weights(rng, D, 2 * D) | small(rng, W_vocab=(D, V), b_vocab=(V,))
        batch = normal(rng, grids=(len(lengths), S, F)) | {"captions": padded_captions(rng, words, lengths)}
        return Case({"words": words, "params": params, "num_heads": 2} | batch, note)

    yield case(vocabulary(7), [5, 2], "captions of different lengths")
    yield case(vocabulary(6, usual=False), [1, 3], "<NULL> is not word 0")


EXERCISES = [
    Exercise(
        "attention.block:decoder_block_forward",
        points=0,
        cases=partial(block_cases, False),
        driver=forward_of("out", "weights"),
        calls=PARTS,
        mistakes=(
            Mistake(
                "no causal mask",
                "Words can attend to later words, so in training the network could read its targets. The "
                "first stage needs the mask.",
                {"num_heads, mask)": "num_heads)"},
            ),
            Mistake(
                "no residual connections",
                "Each stage replaces x. It should add to x, which leaves the gradient a direct path back.",
                {"x + change": "change", "x1 + change": "change", "x2 + change": "change"},
            ),
            Mistake(
                "added to the normalised copy",
                "Each stage's result is added to the normalised copy. Only the stage reads that copy: the "
                "sum takes x as it was before the norm.",
                {
                    "x + change": "normed + change",
                    "x1 + change": "normed + change",
                    "x2 + change": "normed + change",
                },
            ),
            Mistake(
                "keys and values not normalised",
                "In the first stage only the queries come from the normalised copy. The keys and values do "
                "too.",
                {"(normed, normed,": "(normed, x,"},
            ),
        ),
    ),
    Exercise(
        "attention.block:decoder_block_backward",
        points=0,
        cases=partial(block_cases, True),
        driver=block_backward,
        cache_from="decoder_block_forward",
        equivalent={f"strict=True -> strict=False{k}": "Both hold four entries." for k in ("", " #2")},
        calls=PARTS,
        mistakes=(
            Mistake(
                "residual gradients dropped",
                "The gradient goes back through the stages but not around them. Each stage's input is used "
                "twice: by the stage and by the sum.",
                {"dout + dbranch": "dbranch", "dx2 + dbranch": "dbranch", "dx1 + dbranch": "dbranch"},
            ),
            Mistake(
                "self-attention's memory forgotten",
                "In the first stage only the gradient through the queries goes on. The same vectors were "
                "also the memory.",
                {"as_queries + as_memory": "as_queries"},
            ),
        ),
    ),
    Exercise(
        "classifiers.transformer:CaptioningTransformer.loss",
        points=0,
        cases=loss_cases,
        driver=transformer_loss,
        calls=(
            "decoder_block_forward",
            "decoder_block_backward",
            "positional_encoding",
            *PARTS,
            *EMBEDDING,
            *WORD_LOSS,
        ),
        mistakes=CAPTION_MISTAKES,
    ),
]
