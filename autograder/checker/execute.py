"""Runs the cases of one exercise and writes what came out. This is the only place where checked code runs."""

import os
import random
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable
from functools import wraps
from types import FrameType
from typing import Any

import numpy as np
import numpy.random  # loaded once here, not in every fork

from . import wire
from .job import Job, Task
from .library import Code, Library, WrongReturn
from .measure import count_lines, peak_bytes
from .mounting import Harness

STARTED = b"+"  # written before any checked code runs
FILLINGS = {"f": np.nan, "i": 111, "u": 111, "b": True}  # by kind of dtype


def execute(job: Job, task: Task, harness: Harness, send: Callable[[bytes], object]) -> None:
    """Send one frame for each case, as it finishes, so that a crash spares the cases before it."""
    os.environ.update(job.environment)
    warnings.simplefilter("ignore")
    library = Library(job, task)
    sys.meta_path.insert(0, library)
    code = Code(task.id, job.targets, task.forward)
    calls = [wire.decode(call) for call in task.calls]
    drivers = [harness.function(call["driver"]) for call in calls]

    def out_of_time(number: int, frame: FrameType | None) -> None:
        stack = reversed(list(traceback.walk_stack(frame)))
        send(wire.frame({"raised": {"type": "OutOfTime", "text": "", "places": places(stack, library)}}))
        os._exit(0)

    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, out_of_time)
        signal.setitimer(signal.ITIMER_PROF, job.limits.cpu_seconds)
    send(STARTED)
    for call, driver in zip(calls, drivers, strict=True):
        try:
            reply = run_case(call, lambda inputs, driver=driver: driver(code, **inputs))  # type: ignore[misc]
        except BaseException as error:  # sys.exit and KeyboardInterrupt are the checked code's doing too
            reply = {"raised": describe(error, library)}
        send(wire.frame(reply | {"used": sorted(library.used)}))


def spoil_empty_arrays() -> None:
    """Code that reads an entry which it never set must fail every time, whatever the memory held before."""

    def spoiling(allocate: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
        @wraps(allocate)
        def spoiled(*arguments: Any, **keywords: Any) -> np.ndarray:
            array = allocate(*arguments, **keywords)
            if array.dtype.kind in FILLINGS:
                array.fill(FILLINGS[array.dtype.kind])
            return array

        return spoiled

    for name in ("empty", "empty_like"):
        setattr(np, name, spoiling(getattr(np, name)))


def run_case(call: dict[str, Any], drive: Callable[[dict[str, Any]], dict[str, Any]]) -> dict[str, Any]:
    def fresh(key: str) -> dict[str, Any]:
        np.random.seed(call["seed"])
        random.seed(call["seed"])
        return wire.decode(call[key])

    inputs = fresh("inputs")
    before = {name: value.copy() for name, value in inputs.items() if isinstance(value, np.ndarray)}
    accidents: set[str] = set()
    with np.errstate(all="call", under="ignore", call=lambda kind, flag: accidents.add(kind)):
        outputs = {str(name): portable(value) for name, value in drive(inputs).items()}
    changed = [name for name, value in before.items() if value.tobytes() != inputs[name].tobytes()]
    reply: dict[str, Any] = {"outputs": outputs, "changed": changed, "accidents": sorted(accidents)}
    # Costs are measured on later calls: the first one also pays for imports.
    if call["measure_memory"]:
        inputs = fresh("inputs")
        reply["peak"] = peak_bytes(lambda: drive(inputs))[1]
    if call["large"] is not None:
        drive(fresh("large"))
        small, large = fresh("inputs"), fresh("large")
        reply["extra_lines"] = count_lines(lambda: drive(large)) - count_lines(lambda: drive(small))
    return reply


def portable(value: Any) -> np.ndarray | str:
    """A plain array, or else the name of the type that is none."""
    try:
        array = np.array(value)
    except (ValueError, TypeError):
        return type(value).__name__
    if array.dtype.kind in wire.KINDS:
        return array
    return "complex" if array.dtype.kind == "c" else type(value).__name__


def places(stack: Iterable[tuple[FrameType, int]], library: Library) -> list[list[Any]]:
    """File, line and function of the library's frames, outermost first."""
    prefix = f"{library.location}/"
    ours = [(frame.f_code, line) for frame, line in stack if frame.f_code.co_filename.startswith(prefix)]
    return [[code.co_filename.removeprefix(prefix), line, code.co_qualname] for code, line in ours][-12:]


def describe(error: BaseException, library: Library) -> dict[str, Any]:
    found = places(traceback.walk_tb(error.__traceback__), library)
    if isinstance(error, SyntaxError):
        found.append([str(error.filename).removeprefix(f"{library.location}/"), error.lineno or 1, ""])
        text = error.msg
    else:
        text = ", ".join(error.args) if isinstance(error, WrongReturn) else str(error)
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return {"type": kind, "text": text[:600], "places": found}
