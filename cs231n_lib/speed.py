"""Timing several versions of one computation."""

import timeit
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any


def compare_speeds(versions: Sequence[Callable[..., Any]], *arguments: Any) -> None:
    """Call each function on the arguments, and print its time and its speed relative to the first."""
    # The best of a few runs: whatever else the computer is doing can only slow a run down.
    seconds = [min(timeit.repeat(partial(version, *arguments), number=1, repeat=3)) for version in versions]
    for version, time in zip(versions, seconds, strict=True):
        print(f"{version.__name__:<30}{1000 * time:9.2f} ms   speed x {seconds[0] / time:.1f}")
