"""The vocabulary of `exercises/`: an exercise, its cases and its known mistakes.

A declaration module sets `NOTEBOOK` (the notebook's name without `.ipynb`) and `EXERCISES`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.checker.findings import Finding

# Arrays, numbers, strings, None, and lists, tuples and dicts of those.
Values = dict[str, Any]
# driver(code, **inputs) calls the code under test and names its outputs. It lives in `exercises/harness`.
Driver = Callable[..., Values]
# judge(inputs, outputs, expected) replaces the comparison of values. It lives in `exercises/harness`, and is
# called only when the outputs have the reference's names and shapes and are finite.
Judge = Callable[[Values, Values, Values], Iterable[Finding]]


@dataclass(frozen=True)
class Case:
    """One call of the driver. Every case of an exercise carries the same share of its points."""

    inputs: Values
    note: str = ""  # what is special about it, such as "a batch of one"
    driver: Driver | None = None  # in place of the exercise's
    judge: Judge | None = None  # in place of the exercise's
    tolerance: float | None = None  # in place of the exercise's
    random: bool = False  # the outputs are random: the judge is given only the expected shapes, as zeros
    max_bytes: int | None = None  # the most memory that the call may allocate at once


@dataclass(frozen=True)
class NoLoops:
    """Requires that `large` runs no more Python lines than `small`. Code that fails this earns nothing.

    The two differ only along the axes that must not be looped over, each by 12 or more.
    """

    small: Values
    large: Values
    note: str  # those axes, to complete "It loops over ...", such as "the training points"


@dataclass(frozen=True)
class Mistake:
    """A wrong solution, written as a change to the reference, with a hint that gives no code."""

    name: str  # a few words, unique within the exercise, for the class report
    hint: str
    edits: Mapping[str, str] = field(
        default_factory=dict
    )  # text that stands once in the solution -> new text
    body: str | None = None  # or: a whole new solution region


@dataclass(frozen=True)
class Exercise:
    """A function or method of the library with a solution region."""

    target: str  # "layers.affine:affine_forward" or "classifiers.k_nearest_neighbor:KNearestNeighbor.predict"
    points: float  # 0 if optional
    cases: Callable[[np.random.Generator], Iterable[Case | NoLoops]]
    driver: Driver
    mistakes: tuple[Mistake, ...] = ()
    judge: Judge | None = None
    tolerance: float = 1e-6  # relative to the largest expected value of each output
    calls: tuple[str, ...] = ()  # ids of the exercises that a solution may call
    cache_from: str | None = None  # id of the forward pass whose cache it reads
    version_of: str | None = None  # id of an exercise that computes the same thing
    barred: tuple[str, ...] = ()  # modules ("fast_layers") and exercises that it may not call
    may_change: tuple[str, ...] = ()  # inputs that it may change without a warning
    loose_axes: tuple[str, ...] = ()  # outputs where extra axes of length one only draw a warning
    equivalent: Mapping[str, str] = field(default_factory=dict)  # mutant that no case can catch -> the reason
    qualified: bool = False  # put the module's name in front of the id, where two would collide

    @property
    def id(self) -> str:
        module, name = self.target.split(":")
        return f"{module.rpartition('.')[2]}.{name}" if self.qualified else name


@dataclass(frozen=True)
class ModelExercise:
    """A trained model in `models/NAME.npz`, scored by `cs231n_lib.saved.score`."""

    name: str
    points: float
    kinds: tuple[str, ...]  # the kinds of saved model that it accepts
    metric: str  # "accuracy" or "BLEU-4", from 0 to 1
    # For "real" and for "shapes": no points at or below the first value, all from the second, linear between.
    thresholds: Mapping[str, tuple[float, float]]
    features: str | None = None  # "pixels" or "hog_colour", if the model's pipeline must start from those

    @property
    def id(self) -> str:
        return f"{self.name}_model"
