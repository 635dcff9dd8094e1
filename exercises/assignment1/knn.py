"""Distances, voting and cross-validation."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, NoLoops, Values
from exercises.draw import normal, redraw
from exercises.harness.calls import returns
from exercises.harness.knn import distances, distances_to_copies, free_of_nan, vote

NOTEBOOK = "1_knn"
CLASS = "classifiers.k_nearest_neighbor:KNearestNeighbor"


def points(rng: np.random.Generator, num_test: int, num_train: int, D: int) -> Values:
    return normal(rng, X=(num_test, D), X_train=(num_train, D))


def gaps(on_a_line: Values) -> np.ndarray:
    return np.abs(on_a_line["X"] - on_a_line["X_train"].T)


def distance_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(points(rng, 3, 5, 7))
    yield Case(points(rng, 6, 4, 2), "more test points than training points")
    yield Case(points(rng, 1, 3, 4), "one test point")
    # Distances in a fixed range, so that a constant added under the root fails for every seed or for none.
    apart = redraw(lambda: points(rng, 2, 6, 1), lambda v: gaps(v).min() > 0.4 and 2 < gaps(v).max() < 4)
    close = {name: array / 100 for name, array in apart.items()}
    yield Case(close, "points of one coordinate, close together")


def one_loop_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    yield from distance_cases(rng)
    yield memory_case(rng)
    yield NoLoops(points(rng, 3, 4, 5), points(rng, 3, 17, 19), "the training points or their coordinates")


def no_loops_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    yield from distance_cases(rng)
    yield memory_case(rng)
    # About a third of these zeros round to a negative square, so among 40 one is all but certain to.
    # The points are so long that no tiny added constant covers their rounding errors.
    X_train = 30_000 * rng.standard_normal((41, 13))
    copies = {"X": rng.permutation(X_train)[:-1], "X_train": X_train}
    yield Case(copies, "test points that are also training points", distances_to_copies, free_of_nan)
    yield NoLoops(points(rng, 3, 4, 5), points(rng, 16, 17, 19), "the points or their coordinates")


def memory_case(rng: np.random.Generator) -> Case:
    """All the differences at once take 3.2 MB; the inputs and the answer together take 0.15 MB."""
    # Small whole numbers, because they compress well.
    pixels = {"X": rng.integers(0, 4, (50, 128)), "X_train": rng.integers(0, 4, (62, 128))}
    inputs = {name: array.astype(float) for name, array in pixels.items()}
    return Case(inputs, "too many points for a (num_test, num_train, D) array", max_bytes=1_200_000)


def vote_cases(rng: np.random.Generator) -> Iterator[Case]:
    def election(num_test: int, labels: list[int], k: int) -> Values:
        return {"dists": rng.random((num_test, len(labels))), "y_train": rng.permutation(labels), "k": k}

    yield Case(election(20, [0, 1, 2, 3, 4] * 3, k=1), "one neighbour")
    yield Case(election(60, [0, 1] * 7, k=5), "two classes, so no ties")
    yield Case(election(60, [0, 1, 2, 3] * 4, k=2), "many tied votes")
    yield Case(election(50, [2, 5, 11, 40] * 5, k=7), "labels with gaps between them")
    yield Case(election(2, [1, 3, 3, 3, 4, 4, 7], k=7), "every training point votes")
    yield Case(election(1, [5, 6, 7, 8, 9], k=3), "one test point")
    twins = election(40, [0, 1, 2] * 4, k=4)
    twins["dists"][:, 6:] = twins["dists"][:, :6]  # k is even, so no pair is split
    yield Case(twins, "pairs of training points at the same distance")


def fold_cases(rng: np.random.Generator) -> Iterator[Case]:
    def clusters(N: int, D: int, k_choices: list[int], num_folds: int) -> Values:
        y = redraw(lambda: rng.integers(0, 3, N), lambda y: len(set(y)) == 3)
        # The classes overlap, so that the accuracy moves with k and with the choice of folds.
        X = rng.standard_normal((N, D))
        X[:, 0] += 1.2 * y
        return {"X": X, "y": y, "k_choices": k_choices, "num_folds": num_folds}

    yield Case(clusters(80, 2, [1, 3, 9], 5))
    yield Case(clusters(60, 5, [7, 1, 4, 15], 2), "two folds, and k_choices out of order")
    yield Case(clusters(67, 3, [1, 5, 8], 4), "folds of unequal length")
    yield Case(clusters(71, 4, [3], 6), "one choice of k")


FILLER = {"np.zeros -> np.ones": "Every entry is overwritten."}
NO_ROOT = (
    "These are the squares of the distances. They would rank neighbours in the same order, but the "
    "Euclidean distance takes one more step."
)
MANHATTAN = (
    "This is the L1 distance, the sum of the absolute differences. A root taken before the sum only undoes "
    "the square: the Euclidean distance adds the squares first."
)
SQUARE_OF_SUM = (
    "The differences were added up before they were squared, so positive and negative ones cancel. "
    "Each coordinate's difference needs its own square."
)

EXERCISES = [
    Exercise(
        f"{CLASS}.compute_distances_two_loops",
        points=2,
        cases=distance_cases,
        equivalent=FILLER,
        driver=distances,
        mistakes=(
            Mistake("no square root", NO_ROOT, {"np.sqrt(": "("}),
            Mistake("L1 distance", MANHATTAN, {"np.sqrt(np.sum(": "np.sum(np.sqrt("}),
            Mistake("square of the sum", SQUARE_OF_SUM, {") ** 2))": ")) ** 2)"}),
            Mistake(
                "integer distances",
                "The distances have lost their fractions. An array keeps the type that it was made with, "
                "and rounds whatever you store in it to fit.",
                {"len(self.X_train)))": "len(self.X_train)), dtype=int)"},
            ),
        ),
    ),
    Exercise(
        f"{CLASS}.compute_distances_one_loop",
        points=2,
        cases=one_loop_cases,
        equivalent=FILLER,
        driver=distances,
        version_of="KNearestNeighbor.compute_distances_two_loops",
        mistakes=(
            Mistake("no square root", NO_ROOT, {"np.sqrt(": "("}),
            Mistake("L1 distance", MANHATTAN, {"np.sqrt(np.sum(": "np.sum(np.sqrt("}),
            Mistake("square of the sum", SQUARE_OF_SUM, {") ** 2, axis=1))": "), axis=1) ** 2)"}),
            Mistake(
                "sum without an axis",
                "Each row holds one number, repeated. The sum ran over the training points as well as "
                "over the coordinates, and broadcasting hid it. Which axis should disappear?",
                {", axis=1": ""},
            ),
        ),
    ),
    Exercise(
        f"{CLASS}.compute_distances_no_loops",
        points=4,
        cases=no_loops_cases,
        driver=distances,
        version_of="KNearestNeighbor.compute_distances_two_loops",
        mistakes=(
            Mistake("no square root", NO_ROOT, {"np.sqrt(": "("}),
            Mistake(
                "root of a negative number",
                "For two equal points, large terms should cancel exactly, but rounding can leave a tiny "
                "negative number, whose root is NaN. No squared distance is truly below zero.",
                {"np.maximum(squared, 0)": "squared"},
            ),
            Mistake(
                "constant under the root",
                "A small constant under the root moves every distance, and short ones noticeably. Change "
                "only the squares that came out negative.",
                {"np.maximum(squared, 0)": "squared + 1e-8"},
            ),
            Mistake(
                "cross term added",
                "This is the length of a + b, not of a - b. Expand (a - b)^2 again and watch the signs.",
                {"- 2 *": "+ 2 *"},
            ),
            Mistake(
                "cross term counted once",
                "A point is not at distance zero from itself here. When you expand (a - b)^2, how many "
                "times does the product of a and b appear?",
                {"2 * (X @": "(X @"},
            ),
            Mistake(
                "norms summed over all points",
                "The squared lengths were added over all the points together. Each point needs its own, "
                "so sum over the coordinates only.",
                {"X**2, axis=1, keepdims=True": "X**2", "X_train**2, axis=1": "X_train**2"},
            ),
        ),
    ),
    Exercise(
        f"{CLASS}.predict_labels",
        points=3,
        cases=vote_cases,
        driver=vote,
        equivalent={"np.argsort(dists, axis=1) -> np.argsort(dists)": "The last axis is the default."},
        mistakes=(
            Mistake(
                "farthest neighbours",
                "The farthest points are voting. Check which end of a sorted row holds the small distances.",
                {"[:, :k]": "[:, -k:]"},
            ),
            Mistake(
                "votes on indices",
                "These are positions in the training set, not labels. Sorting tells you which points are "
                "nearest; their labels still have to be looked up.",
                {"self.y_train[nearest]": "nearest"},
            ),
            Mistake(
                "tie goes to the nearest",
                "A tied vote goes to the label that was met first, which is the nearest point's. That is a "
                "fair rule, but this classifier promises the smallest of the tied labels.",
                {"np.argmax(np.bincount(labels))": "max(labels, key=list(labels).count)"},
            ),
            Mistake(
                "tie goes to the largest label",
                "A tied vote goes to the largest label, and should go to the smallest.",
                {"np.argmax(np.bincount(labels))": "max(sorted(labels)[::-1], key=list(labels).count)"},
            ),
            Mistake(
                "k ignored",
                "Only the nearest point has a say, whatever k is. All k neighbours get one vote each.",
                {"[:, :k]": "[:, :1]"},
            ),
            Mistake(
                "count in place of label",
                "This is the number of votes that the winner got, not the winner's label.",
                {"np.argmax(np.bincount": "np.max(np.bincount"},
            ),
            Mistake(
                "nearest point skipped",
                "The nearest point is left out of the vote. Test points are not in the training set, so "
                "there is no match with itself to skip.",
                {"[:, :k]": "[:, 1 : k + 1]"},
            ),
        ),
    ),
    Exercise(
        "cross_validation:cross_validate",
        points=3,
        cases=fold_cases,
        equivalent=FILLER,
        driver=returns("accuracies"),
        calls=(
            "KNearestNeighbor.compute_distances_two_loops",
            "KNearestNeighbor.compute_distances_one_loop",
            "KNearestNeighbor.compute_distances_no_loops",
            "KNearestNeighbor.predict_labels",
        ),
        mistakes=(
            Mistake(
                "held-out fold trained on",
                "With k = 1 every fold scores 100%, because each point finds itself. The fold being scored "
                "must be left out of the training data.",
                {"np.delete(X, held_out, axis=0), np.delete(y, held_out)": "X, y"},
            ),
            Mistake(
                "k not passed on",
                "Every row holds the accuracies of k = 1. The classifier uses that default unless you tell "
                "it which k you want.",
                {"predict_labels(dists, k)": "predict_labels(dists)"},
            ),
            Mistake(
                "remainder dropped",
                "When N does not divide evenly, the last few examples are in no fold. Every example must "
                "be held out exactly once, so some folds are one longer than others.",
                {"np.arange(len(X))": "np.arange(len(X) // num_folds * num_folds)"},
            ),
            Mistake(
                "count in place of fraction",
                "These are numbers of right answers. An accuracy is a fraction of the fold's own length.",
                {"np.mean(": "np.sum("},
            ),
        ),
    ),
]
