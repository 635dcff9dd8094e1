"""Runs many exercises in one process, which is several times quicker than a process for each.

Each exercise imports the library afresh, and together they get no more than the limits of one. The engine
keeps passes, stubs and the exact outputs of known mistakes: whatever else happens here, it runs again alone.
"""

import builtins
import math
import os
import random
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np

from . import wire
from .execute import STARTED, execute
from .job import LIBRARY, Job, Limits, Run, Task
from .mounting import Harness

# Right answers take a small part of these. An endless loop gets its full time later, alone.
CPU_SECONDS, WALL_SECONDS = 1, 10
SHARED = (np, np.random, np.linalg, builtins, math, random)


def limits_together(limits: Limits) -> Limits:
    return replace(limits, wall_seconds=min(limits.wall_seconds, WALL_SECONDS))


def execute_together(job: Job, harness: Harness, send: Callable[[bytes], object]) -> None:
    """Send one frame for each task, and stop after one that leaves something behind for the next."""
    job = replace(job, limits=replace(job.limits, cpu_seconds=min(job.limits.cpu_seconds, CPU_SECONDS)))
    send(STARTED)
    finders, before = list(sys.meta_path), surroundings()
    for task in job.tasks:
        frames: list[bytes] = []
        execute(job, task, harness, frames.append)
        send(wire.frame(b"".join(frames[1:])))
        sys.meta_path[:] = finders
        for name in sys.modules.keys() - before[0]:
            if name.partition(".")[0] == LIBRARY:
                del sys.modules[name]
        if surroundings() != before:
            return


def surroundings() -> list[Any]:
    """What one file can change for another that does not import it, as `np.float = float` does."""
    contents = [list(map(id, vars(module).values())) for module in SHARED]
    state = [np.geterr(), sys.getrecursionlimit(), threading.active_count(), os.getcwd()]
    return [set(sys.modules), *contents, *state]


def run_together(tasks: list[Task], run: Callable[[list[Task]], Run]) -> Iterator[tuple[str, Run]]:
    """The ids and runs of the tasks that finished. After one that did not, a new process takes the rest."""
    while len(tasks) > 1:
        whole = run(tasks)
        if whole.ending == "unstarted":
            return
        parts: list[bytes] = []
        with suppress(wire.Malformed):
            for _, part in zip(tasks, wire.frames(BytesIO(whole.data).read), strict=False):
                parts.append(part if isinstance(part, bytes) else b"")
        yield from ((task.id, Run("exited", part)) for task, part in zip(tasks, parts, strict=False))
        tasks = tasks[len(parts) + 1 :]
