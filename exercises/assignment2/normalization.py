"""Batch normalisation and layer normalisation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.draw import normal
from exercises.harness.calls import backward, forward
from exercises.harness.normalization import train_then_test, with_running_statistics

NOTEBOOK = "3_normalization"
BATCH_NORM = ("batchnorm_forward", "batchnorm_backward", "batchnorm_backward_alt")


def batch(rng: np.random.Generator, N: int, D: int, spread: float = 2.0) -> dict[str, Any]:
    x = spread * (rng.standard_normal((N, D)) + rng.uniform(-2, 2, D))
    return {"x": x} | normal(rng, gamma=(D,), beta=(D,))


def running(rng: np.random.Generator, D: int) -> dict[str, Any]:
    return {"running_mean": rng.standard_normal(D), "running_var": rng.uniform(0.3, 3, D)}


def batchnorm_cases(rng: np.random.Generator) -> Iterator[Case]:
    train, test = {"mode": "train"}, {"mode": "test"}
    yield Case(batch(rng, 6, 4) | {"bn_param": train}, "the first batch")
    settings = {"eps": 0.3, "momentum": 0.7}
    yield Case(batch(rng, 3, 5) | {"bn_param": train | settings | running(rng, 5)}, "a later batch")
    constant = batch(rng, 5, 5, spread=0.003)
    constant["x"][:, 2] = 0.25
    yield Case(constant | {"bn_param": train}, "tiny variances, and one of zero")
    yield Case(batch(rng, 1, 6) | {"bn_param": test | {"eps": 0.2} | running(rng, 6)}, "testing one example")
    history = {"batches": 3 * rng.standard_normal((3, 7, 4)) + 1}
    inputs = history | batch(rng, 5, 4) | {"bn_param": train}
    yield Case(inputs, "testing after three training batches", driver=train_then_test)


def varied(rng: np.random.Generator, name: str, param: dict[str, Any]) -> Iterator[Case]:
    yield Case(batch(rng, 7, 4) | {name: param})
    yield Case(batch(rng, 3, 6) | {name: param | {"eps": 0.4}}, "a large eps")
    yield Case(batch(rng, 5, 5) | {name: param}, "a square batch, where the wrong axis still runs")
    yield Case(batch(rng, 6, 3, spread=0.003) | {name: param}, "tiny variances")


def layernorm_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from varied(rng, "ln_param", {})
    yield Case(batch(rng, 1, 8) | {"ln_param": {"mode": "test"}}, "a batch of one")


def with_upstream(rng: np.random.Generator, cases: Iterator[Case]) -> Iterator[Case]:
    for case in cases:
        yield Case(case.inputs | normal(rng, dout=case.inputs["x"].shape), case.note)


def batchnorm_backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from with_upstream(rng, varied(rng, "bn_param", {"mode": "train"}))
    silent: dict[str, Any] = batch(rng, 4, 3) | {"bn_param": {"mode": "train"} | running(rng, 3)}
    silent["gamma"][1] = 0
    yield Case(silent | normal(rng, dout=(4, 3)), "a gamma of zero")


EPS_OUTSIDE = Mistake(
    "eps outside the root",
    "eps is added to the variance, under the square root.",
    {"np.sqrt(var + eps)": "np.sqrt(var) + eps"},
)
NO_ROOT = Mistake(
    "divided by the variance",
    "You divide by the variance. To get a spread of 1, divide by the standard deviation.",
    {"np.sqrt(var + eps)": "var + eps"},
)


def constants(over: str, edits: dict[str, str]) -> Mistake:
    hint = (
        "dx treats the mean and the variance as constants. Both are computed from x, so each value also "
        f"reaches the loss through every other value of its {over}. There are three paths to add up."
    )
    return Mistake("statistics treated as constants", hint, edits)


def no_variance_path(edits: dict[str, str]) -> Mistake:
    hint = "dx has the direct path and the path through the mean, but not the one through the variance."
    return Mistake("no path through the variance", hint, edits)


def no_mean_path(edits: dict[str, str]) -> Mistake:
    hint = (
        "dx lacks the path through the mean. Adding a constant to all the values that are standardised "
        "together changes nothing, so their gradients must sum to zero."
    )
    return Mistake("no path through the mean", hint, edits)


def no_gamma(edits: dict[str, str]) -> Mistake:
    hint = (
        "The standardised values are multiplied by gamma on the way up, so their gradient is on the way down."
    )
    return Mistake("gamma left out of dx", hint, edits)


def gradients(target: str, points: float, mistakes: tuple[Mistake, ...], **relations: Any) -> Exercise:
    relations.setdefault("cases", batchnorm_backward_cases)
    relations.setdefault("cache_from", "batchnorm_forward")
    driver = backward("dx", "dgamma", "dbeta")
    return Exercise(
        target, points, driver=driver, mistakes=mistakes, loose_axes=("dgamma", "dbeta"), **relations
    )


EXERCISES = [
    Exercise(
        "layers.batchnorm:batchnorm_forward",
        points=3,
        cases=batchnorm_cases,
        driver=with_running_statistics,
        loose_axes=("running_mean", "running_var"),
        mistakes=(
            EPS_OUTSIDE,
            NO_ROOT,
            Mistake(
                "momentum swapped",
                "momentum is the share of the OLD running value that survives. The batch gets the small "
                "rest.",
                {'if mode == "train":': 'momentum = 1 - momentum\nif mode == "train":'},
            ),
            Mistake(
                "unbiased variance",
                "The variance here divides by N. Yours divides by N - 1, as a statistician's estimate would.",
                {"x.var(axis=0)": "x.var(axis=0, ddof=1)"},
            ),
            Mistake(
                "standard deviation stored",
                "running_var averages the standard deviation. It should average the variance, with no root "
                "or eps.",
                {"(1 - momentum) * var": "(1 - momentum) * np.sqrt(var + eps)"},
            ),
            Mistake(
                "eps stored with the variance",
                "running_var averages the variance plus eps. eps is only a guard for the division: test "
                "mode adds it again, so store the variance without it.",
                {"(1 - momentum) * var": "(1 - momentum) * (var + eps)"},
            ),
            Mistake(
                "running statistics not stored",
                "The running statistics never change. Giving a local name a new array does not alter "
                "bn_param.",
                {
                    'bn_param["running_mean"] =': "running_mean =",
                    'bn_param["running_var"] =': "running_var =",
                },
            ),
            Mistake(
                "running variance not stored",
                "running_mean is stored back in bn_param, but running_var never changes. Test mode needs "
                "both.",
                {'bn_param["running_var"] =': "running_var ="},
            ),
            Mistake(
                "batch statistics at test time",
                "At test time an example's output must not depend on the rest of its batch. That is what "
                "the running statistics are kept for.",
                {"= running_mean, running_var": "= x.mean(axis=0), x.var(axis=0)"},
            ),
        ),
    ),
    gradients(
        "layers.batchnorm:batchnorm_backward",
        3,
        (
            constants("column", {"dcentred + dmean / N": "dx_hat / std"}),
            no_variance_path({"dcentred += 2 * centred * dvar / N\n": ""}),
            no_mean_path({"dcentred + dmean / N": "dcentred"}),
            no_gamma({"dout * gamma": "dout"}),
            Mistake(
                "a half or a two lost",
                "The path through the variance counts double. A square root's derivative has a factor of "
                "one half.",
                {"dstd / (2 * std)": "dstd / std"},
            ),
            Mistake(
                "mean's gradient not shared out",
                "The path through the mean is N times too strong. Each value makes up only one N-th of a "
                "mean.",
                {"dmean / N": "dmean"},
            ),
        ),
        barred=("batchnorm_backward_alt",),
    ),
    gradients(
        "layers.batchnorm:batchnorm_backward_alt",
        2,
        (
            constants("column", {"(dout - dbeta / N - x_hat * (dgamma / N))": "dout"}),
            no_variance_path({" - x_hat * (dgamma / N)": ""}),
            no_mean_path({" - dbeta / N": ""}),
            no_gamma({"gamma / std": "1 / std"}),
            Mistake(
                "sums in place of means",
                "The paths through the mean and the variance are N times too strong. Both statistics "
                "divide by N.",
                {"dbeta / N": "dbeta", "dgamma / N": "dgamma"},
            ),
        ),
        version_of="batchnorm_backward",
        barred=("batchnorm_backward",),
    ),
    Exercise(
        "layers.layernorm:layernorm_forward",
        points=1,
        cases=layernorm_cases,
        driver=forward,
        calls=BATCH_NORM[:1],
        mistakes=(
            EPS_OUTSIDE,
            NO_ROOT,
            Mistake(
                "batch norm's axis",
                "This is batch norm. Layer norm takes its statistics within each example, across the "
                "features.",
                {"x.mean(axis=1": "x.mean(axis=0", "x.var(axis=1": "x.var(axis=0"},
            ),
            Mistake(
                "statistics broadcast along the wrong axis",
                "There is one mean for each row, but broadcasting lines a vector up with the columns. Keep "
                "the axis that you average over.",
                {
                    "x.mean(axis=1, keepdims=True)": "x.mean(axis=1)",
                    "x.var(axis=1, keepdims=True)": "x.var(axis=1)",
                },
            ),
        ),
    ),
    gradients(
        "layers.layernorm:layernorm_backward",
        2,
        (
            constants("row", {" - through_mean - through_var": ""}),
            no_variance_path({" - through_var": ""}),
            Mistake(
                "gamma taken out of the means",
                "Batch norm's formula can take gamma out of its sums because gamma is constant down a "
                "column. Along a row it is not, so apply it before you average.",
                {"dout * gamma": "dout", "through_var) / std": "through_var) * gamma / std"},
            ),
            Mistake(
                "divided by N",
                "You divide by the number of examples. Here the statistics are means over the features.",
                {
                    "dx = (": "ratio = dout.shape[1] / len(dout)\ndx = (",
                    "- through_mean - through_var": "- ratio * (through_mean + through_var)",
                },
            ),
            Mistake(
                "parameter gradients summed along rows",
                "gamma and beta are still one for each feature, shared by the examples, as in batch norm.",
                {"dout.sum(axis=0)": "dout.sum(axis=1)", "x_hat).sum(axis=0)": "x_hat).sum(axis=1)"},
            ),
        ),
        cases=lambda rng: with_upstream(rng, layernorm_cases(rng)),
        cache_from="layernorm_forward",
        calls=BATCH_NORM,
    ),
]
