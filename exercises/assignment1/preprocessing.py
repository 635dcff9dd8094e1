"""Centring, scaling, principal components and whitening, and a saved network on image features."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, ModelExercise, Values
from exercises.draw import away_from_zero, redraw
from exercises.harness.calls import returns
from exercises.harness.preprocessing import any_basis, up_to_sign

NOTEBOOK = "6_features"


def rotation(rng: np.random.Generator, D: int) -> np.ndarray:
    """Perpendicular unit columns that cannot be mistaken for the rows."""
    return redraw(lambda: np.linalg.qr(rng.standard_normal((D, D))).Q, lambda Q: abs(Q - Q.T).max() > 0.3)


def cloud(rng: np.random.Generator, N: int, spreads: list[float]) -> np.ndarray:
    """N points away from the origin, with about these standard deviations along slanted directions.

    One factor scales them all, so equal spreads stay equal and distinct ones stay well apart.
    """
    D = len(spreads)
    noise = rng.standard_normal((N, D))
    white = np.linalg.qr(noise - noise.mean(axis=0)).Q * np.sqrt(N)
    return rng.uniform(0.7, 1.4) * (white * spreads) @ rotation(rng, D).T + 3 * away_from_zero(rng, (D,))


def center_cases(rng: np.random.Generator) -> Iterator[Case]:
    def sets(N: int, M: int, D: int) -> Values:
        return {"X_train": rng.normal(2, 3, (N, D)), "X": rng.normal(-1, 2, (M, D))}

    yield Case(sets(6, 4, 3))
    yield Case(sets(5, 1, 4), "one example to centre")
    yield Case(sets(4, 4, 4), "square arrays")
    pixels = {"X_train": rng.integers(0, 256, (7, 6), np.uint8), "X": rng.integers(0, 256, (3, 6), np.uint8)}
    yield Case(pixels, "uint8 pixels")


def scale_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case({"X": cloud(rng, 7, [4, 2, 1])})
    yield Case({"X": rng.normal(1, 3, (3, 5))}, "more features than examples")
    X = rng.standard_normal((6, 4))
    X *= [1e-3, 1e-5, 1.5e-8, 0.7e-8] / X.std(axis=0)
    yield Case({"X": X}, "features that vary only a little")
    X = rng.normal(1, 3, (9, 4))
    X[:, 1] = 0
    yield Case({"X": X}, "a feature that is always zero")
    X = rng.normal(1, 3, (7, 3))
    X[:, 2] = 0.1 + 1e-12 * rng.standard_normal(7)
    yield Case({"X": X}, "a feature that is constant but for rounding")
    # The mean square minus the squared mean leaves a rounding error far above 1e-8 in some of these.
    X = np.tile(rng.uniform(50, 250, 40), (7, 1))
    X[:, :2] += rng.normal(0, 3, (7, 2))
    yield Case({"X": X}, "constant features far from zero")


def component_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case({"X": cloud(rng, 9, [3, 2, 1, 0.5])})
    yield Case({"X": cloud(rng, 30, [9, 6, 4, 2.5, 1.5, 1])})
    yield Case({"X": cloud(rng, 4, [0.5, 0.3, 0.1])}, "few examples")
    yield Case({"X": cloud(rng, 8, [2, 1, 0])}, "points that lie in a plane")
    equal = {"X": cloud(rng, 11, [3, 2, 2, 0.5, 0.5])}
    yield Case(equal, "directions of equal variance", returns("variances", "components"), judge=any_basis)


def reconstruct_cases(rng: np.random.Generator) -> Iterator[Case]:
    def problem(N: int, D: int, k: int) -> Values:
        return {"X": rng.standard_normal((N, D)), "components": rotation(rng, D), "k": k}

    yield Case(problem(6, 4, 2))
    yield Case(problem(3, 5, 1), "one component")
    yield Case(problem(1, 6, 4), "one example")
    yield Case(problem(7, 7, 6), "all components but one")


def spectrum(rng: np.random.Generator, D: int, zeros: int = 0) -> Values:
    variances = np.sort(rng.uniform(0.1, 6, D))[::-1].copy()
    variances[D - zeros :] = 0
    return {"variances": variances, "components": rotation(rng, D)}


def pca_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(spectrum(rng, 5) | {"k": 3, "eps": 0.1})
    yield Case(spectrum(rng, 4) | {"k": 4, "eps": 1e-9}, "every component, and a tiny eps")
    yield Case(spectrum(rng, 3) | {"k": 1, "eps": 2.0}, "one component")
    yield Case(spectrum(rng, 6, zeros=2) | {"k": 5, "eps": 0.01}, "directions with no variance")


def zca_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(spectrum(rng, 5) | {"eps": 0.1})
    yield Case(spectrum(rng, 4) | {"eps": 1e-9}, "a tiny eps")
    yield Case(spectrum(rng, 3) | {"eps": 2.0}, "a large eps")
    yield Case(spectrum(rng, 6, zeros=2) | {"eps": 0.01}, "directions with no variance")


N_MINUS_ONE = (
    "This divides by N - 1, as statisticians do when they estimate from a sample. Here the docstring asks "
    "for the plain mean over the N examples."
)
NO_ROOT = (
    "Each direction is divided by its variance. Dividing a coordinate by c divides its variance by c "
    "squared, so this overshoots: what should c be?"
)
EPS_OUTSIDE = "eps is a small extra variance, so it is added before the root is taken, not after."
ROWS = "The components are the columns of their matrix, and this uses its rows."

EXERCISES = [
    Exercise(
        "preprocessing:center",
        points=1,
        cases=center_cases,
        driver=returns("centered"),
        mistakes=(
            Mistake(
                "own mean",
                "X is centred on its own mean, so a single example becomes all zeros. Every example must "
                "be shifted by the same amount: the one measured on the training set.",
                {"np.mean(X_train": "np.mean(X"},
            ),
            Mistake(
                "one mean for all features",
                "One number is subtracted from everything. Each feature has a mean of its own.",
                {", axis=0": ""},
            ),
            Mistake(
                "mean of each example",
                "This averages across the features of each training example. A feature's mean runs down its "
                "column, over the examples.",
                {"axis=0": "axis=1"},
            ),
            Mistake(
                "mean in the pixels' type",
                "With uint8 pixels the result wraps round instead of going below zero. Keep the mean as "
                "floats, and the difference will be floats too.",
                {"axis=0)": "axis=0).astype(X.dtype)"},
            ),
        ),
    ),
    Exercise(
        "preprocessing:feature_scales",
        points=1,
        cases=scale_cases,
        driver=returns("scales"),
        equivalent={
            "deviations < 1e-08 -> deviations <= 1e-08": "At exactly 1e-8, rounding decides either way."
        },
        calls=("center",),
        mistakes=(
            Mistake("divided by N - 1", N_MINUS_ONE, {"axis=0": "axis=0, ddof=1"}),
            Mistake(
                "variance",
                "These are variances, which are in squared units. A scale has the feature's own units.",
                {"np.std": "np.var"},
            ),
            Mistake(
                "constant feature not handled",
                "A feature that never changes gets a scale of zero or nearly zero, and dividing by that "
                "would give NaN or blow up rounding errors. The docstring says what to return for it.",
                {"np.where(deviations < 1e-8, 1.0, deviations)": "deviations"},
            ),
            Mistake(
                "only exact zeros handled",
                "Rounding can leave a constant feature with a standard deviation that is tiny but not zero. "
                "Compare with the docstring's threshold, not with zero.",
                {"< 1e-8": "== 0"},
            ),
            Mistake(
                "not centred",
                "This is each feature's typical distance from zero. A standard deviation measures the "
                "distance from the feature's mean.",
                {"np.std(X, axis=0)": "np.sqrt(np.mean(X**2, axis=0))"},
            ),
        ),
    ),
    Exercise(
        "preprocessing:principal_components",
        points=2,
        cases=component_cases,
        driver=up_to_sign,
        calls=("center",),
        mistakes=(
            Mistake(
                "not centred",
                "The first direction points from the origin towards the cloud, not along it. A covariance is "
                "measured about the mean, and X arrives uncentred.",
                {"center(X, X)": "X"},
            ),
            Mistake("divided by N - 1", N_MINUS_ONE, {"/ len(X)": "/ (len(X) - 1)"}),
            Mistake(
                "sum in place of mean",
                "The variances are N times too large. A covariance is an average over the examples.",
                {" / len(X)": ""},
            ),
            Mistake(
                "smallest first",
                "The directions run from the least variance to the most. Look up the order in which your "
                "eigenvalue routine returns them.",
                {"variances[::-1], components[:, ::-1]": "variances, components"},
            ),
            Mistake(
                "only the variances reordered",
                "The variances are in order, but the components did not move with them. Column j has to stay "
                "with variance j.",
                {"components[:, ::-1]": "components"},
            ),
            Mistake(
                "rows reversed",
                "Reordering the rows scrambles the entries within each direction. The directions are the "
                "columns, so those are what must change places.",
                {"components[:, ::-1]": "components[::-1]"},
            ),
        ),
    ),
    Exercise(
        "preprocessing:reconstruct",
        points=1,
        cases=reconstruct_cases,
        driver=returns("reconstruction"),
        mistakes=(
            Mistake("rows as components", ROWS, {"components[:, :k]": "components[:k].T"}),
            Mistake(
                "last components kept",
                "This keeps the directions of least variance. The ones that matter most come first.",
                {"[:, :k]": "[:, -k:]"},
            ),
            Mistake(
                "coordinates returned",
                "These are the k coordinates of each example. They are the weights of the sum: now add up "
                "the components with those weights, to get back to D numbers.",
                {"coordinates @ kept.T": "coordinates"},
            ),
            Mistake(
                "centred again",
                "X was centred on the training mean already. Subtracting its own mean moves it again.",
                {"X @ kept": "(X - X.mean(axis=0)) @ kept"},
            ),
        ),
    ),
    Exercise(
        "preprocessing:pca_whitening",
        points=2,
        cases=pca_cases,
        driver=returns("M"),
        mistakes=(
            Mistake("no square root", NO_ROOT, {"np.sqrt": ""}),
            Mistake(
                "eps outside the root",
                EPS_OUTSIDE,
                {"np.sqrt(variances[:k] + eps)": "(np.sqrt(variances[:k]) + eps)"},
            ),
            Mistake(
                "eps left out",
                "Without eps, a direction with no variance is stretched without limit.",
                {" + eps": ""},
            ),
            Mistake("rows as components", ROWS, {"components[:, :k]": "components[:k].T"}),
            Mistake(
                "multiplied by the spread",
                "This stretches the directions that were already long. Whitening has to shrink them.",
                {" / ": " * "},
            ),
        ),
    ),
    Exercise(
        "preprocessing:zca_whitening",
        points=1,
        cases=zca_cases,
        driver=returns("M"),
        calls=("pca_whitening",),
        mistakes=(
            Mistake(
                "not rotated back",
                "This is PCA whitening: its outputs are coordinates along the components. One more step "
                "turns them back into the original axes.",
                {" @ components.T": ""},
            ),
            Mistake(
                "rotated twice",
                "The last step rotates the same way again. For perpendicular directions of length 1, which "
                "matrix undoes the rotation?",
                {"components.T": "components"},
            ),
            Mistake(
                "rotations in the wrong order",
                "With examples as rows, the matrix on the left acts first, and the first step must find the "
                "coordinates along the columns of `components`.",
                body="return components.T / np.sqrt(variances + eps) @ components",
            ),
            Mistake("no square root", NO_ROOT, body="return components / (variances + eps) @ components.T"),
            Mistake(
                "eps outside the root",
                EPS_OUTSIDE,
                body="return components / (np.sqrt(variances) + eps) @ components.T",
            ),
        ),
    ),
    ModelExercise(
        "features",
        points=4,
        kinds=("two_layer",),
        metric="accuracy",
        thresholds={"real": (0.52, 0.60), "shapes": (0.62, 0.71)},
        features="hog_colour",
    ),
]
