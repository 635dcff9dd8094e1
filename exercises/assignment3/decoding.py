"""Beam search and BLEU."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.harness.calls import returns
from exercises.harness.recurrent import bleu, bleu_also_of_nothing
from exercises.sequences import ANY_SHIFT

NOTEBOOK = "3_captioning"
NOUNS = ["ball", "bird", "boy", "dog", "girl", "grass", "rock", "snow", "water"]


def beam_cases(rng: np.random.Generator) -> Iterator[Case]:
    def beams(N: int, K: int, V: int, width: int, null: int = 0, ended: tuple[int, ...] = ()) -> Values:
        """The totals lie close together, so a finished caption, which loses nothing more, is always kept."""
        finished = np.zeros((N, K), dtype=bool)
        for row, count in zip(finished, ended, strict=False):
            row[rng.permutation(K)[:count]] = True
        totals = -rng.uniform(2, 2.3, (N, K))
        scores = rng.uniform(-1, 1, (N, K, V)) + rng.normal(0, 2, (N, K, 1))
        return {"totals": totals, "scores": scores, "finished": finished, "width": width, "null": null}

    yield Case(beams(4, 1, 7, width=3), "the first step, with one caption an image")
    yield Case(beams(6, 3, 8, width=3))
    yield Case(
        beams(5, 4, 9, width=4, null=2, ended=(1, 0, 2, 4, 3)), "finished captions, and <NULL> is word 2"
    )
    yield Case(beams(1, 3, 8, width=2, ended=(1,)), "one image, and a finished caption")
    yield Case(beams(3, 2, 6, width=1), "a width of one")
    # NumPy partitions a short row by sorting it, which would hide a wrong use of np.argpartition.
    yield Case(beams(2, 3, 200, width=5), "a large vocabulary")
    leader = beams(2, 3, 7, width=4, ended=(1, 0))
    leader["totals"] -= 5 * rng.permuted([[0, 1, 2]] * 2, axis=1) + 10 * leader["finished"]
    yield Case(leader, "one caption far ahead of the rest")
    long = beams(2, 3, 6, width=3, ended=(1, 1))
    long["totals"] -= 300 * ~long["finished"]
    yield Case(long, "a finished caption far ahead of long unfinished ones")
    large = beams(2, 3, 5, width=3)
    large["scores"] += np.array([1500, -2000, 0])[:, None]
    yield Case(large, "scores in the thousands")


def bleu_cases(rng: np.random.Generator) -> Iterator[Case]:
    def corpus(*lengths: tuple[int, ...]) -> Values:
        """For each image: the length of its candidate, then those of its references."""
        candidates, references = [], []
        for length, *truth_lengths in lengths:
            truths = [rng.choice(NOUNS, size).tolist() for size in truth_lengths]
            # Part of one reference, part of another, and a word that is in none.
            copied = truths[0][:4] + truths[-1][-int(rng.integers(2, 4)) :] + ["the"]
            candidates.append((copied + rng.choice(NOUNS, length).tolist())[:length])
            references.append(truths)
        return {"candidates": candidates, "references": references}

    def with_repeats(inputs: Values) -> Values:
        """Each reference of the first image has a word twice, and its candidate has it five times."""
        inputs["candidates"][0] += ["a"] * 5
        for truth in inputs["references"][0]:
            truth += ["a", "a"]
        return inputs

    yield Case(corpus((10, 7, 8), (12, 9, 6, 10), (9, 6)), "candidates longer than the references")
    yield Case(corpus((8, 11, 4, 14), (9, 13, 10), (6, 9, 12), (11, 10, 15)), "candidates that are too short")
    yield Case(corpus((9, 11, 7), (8, 7, 9), (8, 15, 16)), "references equally close in length")
    yield Case(with_repeats(corpus((9, 8, 7), (11, 9, 10))), "a repeated word")
    yield Case(corpus((13, 14)), "one image with one reference")
    yield Case(corpus((11, 9, 8), (0, 5, 6), (1, 4), (2, 6, 4)), "candidates of 0, 1 and 2 words")
    yield Case(corpus((3, 6, 5), (2, 4), (3, 4, 7)), "no 4-grams at all", bleu_also_of_nothing)
    unmatched = corpus((9, 8, 7), (10, 9))
    for candidate in unmatched["candidates"]:
        candidate[2::3] = ["the"] * len(candidate[2::3])
    yield Case(unmatched, "no 3-gram that matches")


LAST_AXIS = "The default is the last axis, which is axis 1."
ROTATED = "The counts go round by one place, and the product of the precisions stays the same."
CLOSEST = "min((abs(len(truth) - len(candidate)), len(truth)) for truth in truths)[1]"
CLIPPED = "min(count, max(limits[ngram] for limits in allowed))"

EXERCISES = [
    Exercise(
        "captioning.beam:beam_step",
        points=4,
        cases=beam_cases,
        driver=returns("parents", "words", "new_totals"),
        equivalent={
            "scores.max -> scores.min": ANY_SHIFT,
            "-1 -> -2": "reshape reads any negative size as the one to work out.",
        },
        mistakes=(
            Mistake(
                "scores added without a softmax",
                "Raw scores are added to the totals. Each caption's scores can be shifted by any amount, so "
                "they cannot be compared between captions until they are log-probabilities.",
                {
                    "scores - scores.max(axis=2, keepdims=True)": "scores.copy()",
                    "log_probs -= np.log(np.exp(log_probs).sum(axis=2, keepdims=True))": "",
                },
            ),
            Mistake(
                "totals left out",
                "The results are ranked by their last word alone. A caption's probability is that of all its "
                "words, so its total so far counts too.",
                {"totals[:, :, None] + ": ""},
            ),
            Mistake(
                "finished captions extended",
                "Finished captions get more words, and their totals go on falling. One that has ended stays "
                "in the running exactly as it is.",
                {"log_probs[finished] = np.where(np.arange(V) == null, 0, -np.inf)": ""},
            ),
            Mistake(
                "finished captions dropped",
                "Finished captions fall out of the beam. The best caption of all may be one that ended "
                "early, so it must compete with the others.",
                {"np.where(np.arange(V) == null, 0, -np.inf)": "-np.inf"},
            ),
            Mistake(
                "worst first",
                "The right results are kept, in the opposite order. The best comes first.",
                {"stack(chosen)": "stack(chosen[::-1])", "stack(new_totals)": "stack(new_totals[::-1])"},
            ),
            Mistake(
                "no shift",
                "exp overflows on large scores. Subtracting one number from all of a caption's scores "
                "leaves its softmax as it is.",
                {" - scores.max(axis=2, keepdims=True)": ".copy()"},
            ),
        ),
    ),
    Exercise(
        "captioning.bleu:corpus_bleu",
        points=4,
        cases=bleu_cases,
        driver=bleu,
        equivalent={
            "strict=True -> strict=False": "There are as many lists of references as candidates.",
            "range(1, max_n + 1) -> range(0, max_n + 1)": "A caption has no runs of 0 words to count.",
            "n - 1 -> n - 2": ROTATED,
            "n - 1 -> n - 2 #2": ROTATED,
        },
        mistakes=(
            Mistake(
                "counts not clipped",
                "An n-gram that is in a reference matches every time that the candidate repeats it, so 'a a "
                "a a' would be perfect. The references set a limit.",
                {CLIPPED: "count * any(ngram in limits for limits in allowed)"},
            ),
            Mistake(
                "limits added over references",
                "An n-gram's limit is its count in all the references together. It should be its count in "
                "the one reference that has it most often.",
                {"max(limits": "sum(limits"},
            ),
            Mistake(
                "no brevity penalty",
                "Short candidates are not penalised. Precision alone would reward saying as little as "
                "possible.",
                {"penalty * ": ""},
            ),
            Mistake(
                "bonus for length",
                "Long candidates get a factor above 1. The brevity penalty only ever lowers the score.",
                {"min(1.0, np.exp(1 - r / c))": "np.exp(1 - r / c)"},
            ),
            Mistake(
                "shortest reference",
                "r is made of each image's shortest reference. It takes the one closest in length to the "
                "candidate.",
                {CLOSEST: "min(map(len, truths))"},
            ),
            Mistake(
                "tie goes to the first reference",
                "When two references are equally close in length, the one listed first is taken. Take the "
                "shorter.",
                {CLOSEST: "min(map(len, truths), key=lambda size: abs(size - len(candidate)))"},
            ),
            Mistake(
                "negative number of n-grams",
                "A candidate that is much shorter than n takes away from the total number of n-grams. Its "
                "length minus n plus 1 is negative then, but it simply has none.",
                {
                    "counts[n - 1] += count": "pass",
                    "allowed = [": "counts[n - 1] += len(candidate) - n + 1; allowed = [",
                },
            ),
            Mistake(
                "arithmetic mean",
                "BLEU-1 is right, but the precisions are averaged in the ordinary way. BLEU takes their "
                "geometric mean, so that good unigrams cannot make up for poor 4-grams.",
                {"np.exp(np.mean(np.log(matches / counts)))": "np.mean(matches / counts)"},
            ),
            Mistake(
                "mean of each caption's BLEU",
                "Each caption is scored alone and the scores are averaged. Corpus BLEU pools the counts of "
                "all the captions first, and divides once.",
                {
                    "c = r = 0": "c = r = 0\nif len(candidates) > 1:\n"
                    "    return np.mean([corpus_bleu([a], [b], max_n) for a, b in zip(candidates, "
                    "references)])"
                },
            ),
        ),
    ),
]
