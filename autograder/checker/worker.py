"""The process that checked code runs in. It is never sent an answer.

It imports NumPy and the harness once, and forks a supervisor for each job, so that no process sees two
submissions. The supervisor forks a child for each exercise, or one for all that are to run together.
"""

import contextlib
import gc
import math
import os
import select
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from importlib import import_module
from typing import BinaryIO, NoReturn

# Loaded here once, rather than in every fork. The harness uses the last two, and a confined child could not
# read them.
import numpy.typing  # noqa: F401

from . import compare, findings, wire  # noqa: F401
from .execute import STARTED, execute, spoil_empty_arrays
from .job import LIBRARY, Ending, Job, Limits, Sources
from .mounting import Harness
from .together import execute_together

# Entered by the supervisor around each child. It yields the function with which the child confines itself.
Guard = Callable[[], AbstractContextManager[Callable[[], None]]]
CHANNEL = 3  # the child's only open descriptor besides the standard three
MB = 2**20


def unconfined() -> AbstractContextManager[Callable[[], None]]:
    return contextlib.nullcontext(lambda: None)


def serve(guard: Guard = unconfined) -> None:
    """Run jobs from standard input until it closes. Each follows a frame that holds its harness."""
    for sources, drivers in wire.frames(read_exactly):
        harness = load_harness(sources, drivers)
        gc.freeze()  # a collection in a fork would otherwise copy every page that holds an object
        if (supervisor := os.fork()) == 0:
            finish(partial(supervise, harness, guard))
        if os.waitpid(supervisor, 0)[1]:
            sys.exit(1)


def read_exactly(size: int) -> bytes:
    """A buffered read would take in part of the job, which only the supervisor may see."""
    data = bytearray()
    while len(data) < size and (chunk := os.read(0, size - len(data))):
        data += chunk
    return bytes(data)


def run_once() -> None:
    """Do one part of a job in this process, on systems without a safe `fork`."""
    job = read_job(sys.stdin.buffer)
    with open(os.dup(1), "wb", buffering=0) as channel:
        silence()
        perform(job, Harness(job.harness), channel.write)
    os._exit(0)


def perform(part: Job, harness: Harness, send: Callable[[bytes], object]) -> None:
    if part.folder is None:
        spoil_empty_arrays()
    if part.together:
        execute_together(part, harness, send)
    else:
        execute(part, part.tasks[0], harness, send)


def read_job(stream: BinaryIO) -> Job:
    return Job.unpack(next(wire.frames(stream.read)))


def finish(work: Callable[[], None]) -> NoReturn:
    """End a forked process after `work`, without returning into its parent's code."""
    try:
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def supervise(harness: Harness, guard: Guard) -> None:
    for part in read_job(sys.stdin.buffer).parts:
        with guard() as confine:
            ending, data = run_part(part, harness, confine)
        sys.stdout.buffer.write(wire.frame([ending, data]))
        sys.stdout.buffer.flush()


def load_harness(sources: Sources, drivers: list[str]) -> Harness:
    """The harness is the course's own code, so it is imported once, and outside confinement."""
    harness = Harness(sources)
    # No library is mounted yet, so a harness that imported one here would get the solved copy.
    sys.modules[LIBRARY] = None  # type: ignore[assignment]
    for module in drivers:
        with contextlib.suppress(Exception):  # a child meets the same fault, and reports it for its task
            import_module(f"{harness.package}.{module}")
    del sys.modules[LIBRARY]
    return harness


def run_part(job: Job, harness: Harness, confine: Callable[[], None]) -> tuple[Ending, bytes]:
    def in_child() -> None:
        try:
            silence()
            set_limits(job.limits)
            confine()  # before CHANNEL is taken: the guard may hold a descriptor of that number
        except Exception as error:
            os.write(writing, f"{type(error).__name__}: {error}".encode())
            return
        os.dup2(writing, CHANNEL)
        os.closerange(CHANNEL + 1, 1024)
        with open(CHANNEL, "wb", closefd=False) as channel:

            def send(data: bytes) -> None:
                channel.write(data)
                channel.flush()

            try:
                perform(job, harness, send)
            except Exception:
                send(traceback.format_exc().encode())

    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        finish(in_child)
    os.close(writing)
    stopped, data = collect(reading, job.limits)
    os.close(reading)
    os.kill(child, signal.SIGKILL)
    _, status, usage = os.wait4(child, 0)
    if stopped is None and usage.ru_utime + usage.ru_stime >= job.limits.cpu_seconds:
        stopped = "cpu"
    crashed = os.WIFSIGNALED(status) and os.WTERMSIG(status) != signal.SIGKILL
    return ended(stopped or ("crashed" if crashed else "exited"), data)


def ended(ending: Ending, data: bytes) -> tuple[Ending, bytes]:
    if data.startswith(STARTED):
        return ending, data[len(STARTED) :]
    return ("wall", b"") if ending == "wall" else ("unstarted", data)


def collect(pipe: int, limits: Limits) -> tuple[Ending | None, bytes]:
    """Read until the child closes its end, or passes a limit."""
    deadline = time.monotonic() + limits.wall_seconds
    data = bytearray()
    while select.select([pipe], [], [], max(0.0, deadline - time.monotonic()))[0]:
        if not (chunk := os.read(pipe, MB)):
            return None, bytes(data)
        data += chunk
        if len(data) > limits.output_mb * MB:
            return "output", bytes(data)
    return "wall", bytes(data)


def silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(null, descriptor)
    os.close(null)


def set_limits(limits: Limits) -> None:
    import resource

    with open("/proc/self/statm", "rb") as sizes:
        mapped = int(sizes.read().split()[0]) * resource.getpagesize()
    for kind, amount in [
        (resource.RLIMIT_CPU, math.ceil(limits.cpu_seconds) + 1),  # in case the timer's signal is ignored
        (resource.RLIMIT_AS, mapped + limits.memory_mb * MB),
        (resource.RLIMIT_CORE, 0),
    ]:
        ceiling = resource.getrlimit(kind)[1]
        amount = amount if ceiling == resource.RLIM_INFINITY else min(amount, ceiling)
        resource.setrlimit(kind, (amount, amount))
