"""The NumPy warm-up. It carries no points."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, NoLoops, Values
from exercises.draw import normal
from exercises.harness import warmup
from exercises.harness.calls import returns

NOTEBOOK = "0_warmup"


def channel_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(normal(rng, images=(2, 4, 5, 3)))
    yield Case(normal(rng, images=(3, 4, 4, 2)), "square images")
    yield Case(normal(rng, images=(1, 2, 3, 4)), "one image")
    yield Case(normal(rng, images=(2, 3, 5, 1)), "one channel")


def share_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    def counts(N: int, C: int) -> Values:
        return {"counts": rng.uniform(1, 9, (N, C))}

    yield Case(counts(3, 5))
    yield Case(counts(4, 4), "as many rows as columns")
    yield Case(counts(1, 6), "one row")
    yield Case({"counts": rng.integers(1, 50, (5, 2))}, "whole numbers")
    yield NoLoops(counts(3, 5), counts(16, 19), "the rows or the columns")


def pick_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    def table(N: int, C: int) -> Values:
        return normal(rng, table=(N, C)) | {"columns": rng.permutation(np.resize(np.arange(C)[::-1], N))}

    yield Case(table(3, 7))
    yield Case(table(8, 3), "columns that repeat")
    yield Case(table(9, 9), "as many rows as columns")
    yield Case(table(1, 4), "one row")
    yield NoLoops(table(3, 5), table(16, 19), "the rows or the columns")


def patch_cases(rng: np.random.Generator) -> Iterator[Case]:
    def square(shape: tuple[int, ...], top: int, left: int, size: int) -> Values:
        return {"image": rng.integers(1, 256, shape, np.uint8), "top": top, "left": left, "size": size}

    yield Case(square((6, 8, 3), 1, 3, 2))
    yield Case(square((7, 5, 3), 0, 0, 3), "a square in the corner")
    yield Case(square((5, 6, 4), 3, 4, 4), "a square that passes the edges")
    yield Case(square((4, 5, 1), 2, 1, 1), "a single pixel")


def brighten_cases(rng: np.random.Generator) -> Iterator[Case]:
    def pixels(shape: tuple[int, ...], low: int, high: int, amount: int) -> Values:
        levels = np.linspace(low, high, int(np.prod(shape))).astype(np.uint8)
        return {"images": rng.permutation(levels).reshape(shape), "amount": amount}

    yield Case(pixels((2, 4, 5, 3), 0, 100, 20), "dark pixels")
    yield Case(pixels((3, 4, 2, 3), 0, 255, 90), "pixels that would pass 255")
    yield Case(pixels((4, 5, 3), 0, 255, -70), "a negative amount")
    yield Case(pixels((7,), 0, 255, 255), "the largest amount")


EXERCISES = [
    Exercise(
        "warmup:channels_first",
        points=0,
        cases=channel_cases,
        driver=returns("result"),
        mistakes=(
            Mistake(
                "reshaped",
                "The shape is right, but the numbers are still in their old order, so the channels are mixed "
                "together. Reshaping only regroups the numbers; here the axes have to change places.",
                body="N, H, W, C = images.shape\nreturn images.reshape(N, C, H, W)",
            ),
            Mistake(
                "height and width swapped",
                "Exchanging the channel axis with the row axis sends the rows to the end, behind the "
                "columns. Rows must still come before columns.",
                {"0, 3, 1, 2": "0, 3, 2, 1"},
            ),
            Mistake(
                "order read backwards",
                "The order that you give does not say where each old axis goes. It says, for each axis of "
                "the result in turn, which old axis it comes from.",
                {"0, 3, 1, 2": "0, 2, 3, 1"},
            ),
        ),
    ),
    Exercise(
        "warmup:row_shares",
        points=0,
        cases=share_cases,
        driver=returns("result"),
        mistakes=(
            Mistake(
                "sums lined up with the columns",
                "Broadcasting lines shapes up from the right, so N sums in a flat array meet the columns, "
                "not the rows. The sums need to stand in a column of their own.",
                {", keepdims=True": ""},
            ),
            Mistake(
                "columns summed",
                "Each column of the result adds up to 1, not each row. The axis that you name in a sum is "
                "the one that disappears.",
                {"axis=1": "axis=0"},
            ),
            Mistake(
                "whole table summed",
                "The whole table adds up to 1. A sum with no axis adds everything; each row needs its own.",
                {"axis=1, ": ""},
            ),
        ),
    ),
    Exercise(
        "warmup:pick_entries",
        points=0,
        cases=pick_cases,
        driver=returns("result"),
        mistakes=(
            Mistake(
                "slice for the rows",
                "A colon takes every listed column from every row, which makes a square. To pair row n with "
                "its own column, the rows need an index array too.",
                {"np.arange(len(table))": ":"},
            ),
            Mistake(
                "indices swapped",
                "The column numbers are being used as row numbers. The first index array chooses the rows.",
                {"np.arange(len(table)), columns": "columns, np.arange(len(table))"},
            ),
        ),
    ),
    Exercise(
        "warmup:blank_patch",
        points=0,
        cases=patch_cases,
        driver=warmup.patch,
        judge=warmup.promises,
        mistakes=(
            Mistake(
                "no copy",
                "The caller's image got the square too. A new name, a slice and a reshape all share memory "
                "with the original, so ask for a copy before you write.",
                {"image.copy()": "image[:]"},
            ),
            Mistake(
                "rows and columns swapped",
                "The square is in the wrong place. An image's first index counts rows down from the top, "
                "and its second counts columns from the left.",
                {"top : top + size, left : left + size": "left : left + size, top : top + size"},
            ),
            Mistake(
                "size used as the end",
                "The second number of a slice is where it stops, not how long it is.",
                {"top + size": "size", "left + size": "size"},
            ),
        ),
    ),
    Exercise(
        "warmup:brighten",
        points=0,
        cases=brighten_cases,
        driver=warmup.brighten,
        judge=warmup.promises,
        mistakes=(
            Mistake(
                "added in uint8",
                "The sum is done in uint8, which wraps round past 255 and cannot hold a negative amount at "
                "all. Move to a type with more room before you add.",
                body="return np.clip(images + amount, 0, 255)",
            ),
            Mistake(
                "not clipped",
                "Converting back to uint8 does not stop at the ends of the range: it wraps round. Bring the "
                "numbers into the range first.",
                {"np.clip(wide + amount, 0, 255)": "(wide + amount)"},
            ),
            Mistake(
                "no lower limit",
                "Pixels that fall below 0 wrap round to bright values on the way back to uint8. The range "
                "has two ends.",
                {"np.clip(wide + amount, 0, 255)": "np.minimum(wide + amount, 255)"},
            ),
            Mistake(
                "left in the wide type",
                "The numbers are right. Now that they all fit again, convert them back to uint8.",
                {".astype(np.uint8)": ""},
            ),
        ),
    ),
]
