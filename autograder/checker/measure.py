"""The cost of a call, in units that do not depend on the machine's speed or load."""

import sys
import tracemalloc
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")


def count_lines(call: Callable[[], object]) -> int:
    """How many Python lines `call` runs, NumPy's own included, since `np.vectorize` hides a loop there."""
    count = 0
    printing = 0  # formatting an array for `print` loops over it, and is no part of the computation

    def in_code(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal count
        count += event == "line"
        return in_code

    def in_printing(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal printing
        printing -= event == "return"
        return in_printing

    def on_call(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal printing
        if printing:
            return None
        if frame.f_code.co_filename.endswith("arrayprint.py"):
            printing = 1
            return in_printing
        return in_code

    sys.settrace(on_call)
    try:
        call()
    finally:
        intact = sys.gettrace() is on_call
        sys.settrace(None)
    if not intact:
        raise RuntimeError("The lines could not be counted, because the code changed sys.settrace.")
    return count


def peak_bytes(call: Callable[[], T]) -> tuple[T, int]:
    """The result of `call`, and the most memory that it had allocated at once."""
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
