"""Shares the images of a batch between the processor's cores.

Left alone, NumPy uses several cores for matrix products and one for everything else. Here each core gets its
own images and does every step for them, with the matrix library (BLAS) held to one thread.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

# With less work than this, counted in multiplications, waking a thread takes longer than it saves.
SMALL = 20_000_000
# More threads than this mostly wait for the interpreter's lock.
MOST_THREADS = 8

_threads: ContextVar[int | None] = ContextVar("threads", default=None)
# Whether the cores were taken from BLAS since this was last cleared. The Solver goes by it.
TAKEN: ContextVar[bool] = ContextVar("taken", default=False)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@cache
def _pool(process_id: int) -> Any:
    """One pool for each process, because a forked child has none of its parent's threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(MOST_THREADS - 1, thread_name_prefix="fast_layers")


@cache
def keep_freed_memory() -> None:
    """Make Linux's allocator reuse the memory of temporary arrays, which saves up to a third of the time.

    It hands anything larger than the largest array freed so far, up to 32 MB, back to the system, and the
    system clears every page before lending it again. So free one array of nearly that size.
    """
    np.empty(31 * 2**20, np.uint8)


@contextmanager
def shared_cores(work: int = SMALL) -> Iterator[int]:
    """Take the cores over from BLAS, and give the number of threads to use for `work` multiplications.

    That is as many as BLAS was allowed, so OPENBLAS_NUM_THREADS and threadpoolctl set it. Every fast layer
    does this for itself. Doing it once around a whole network, as the Solver does, is much faster: after a
    matrix product, BLAS's own threads keep the cores busy for a while in case another comes.
    """
    if work >= SMALL:
        keep_freed_memory()
    if work < SMALL or os.environ.get("OPENBLAS_NUM_THREADS") == "1":
        yield 1
    elif (threads := _threads.get()) is not None:
        yield threads
    else:
        threads = min(MOST_THREADS, max((library["num_threads"] for library in _blas().info()), default=1))
        token = _threads.set(threads)
        TAKEN.set(True)
        try:
            with _blas().limit(limits=1):
                yield threads
        finally:
            _threads.reset(token)


def split(images: int, block: int, threads: int) -> list[list[slice]]:
    """Divide a batch into a part for each thread, and each part into blocks of at most `block` images."""
    parts = max(1, min(threads, images))
    per_part = max(1, -(-images // (parts * max(1, block))))
    count = parts * per_part
    blocks = [slice(images * k // count, images * (k + 1) // count) for k in range(count)]
    return [[block for block in blocks[part::parts] if block.stop > block.start] for part in range(parts)]


def each(function: Callable[[Any], T], parts: list[Any], threads: int) -> list[T]:
    """Return [function(part) for part in parts], computed side by side if there are threads for it."""
    if threads == 1 or len(parts) == 1:
        return [function(part) for part in parts]
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_setaffinity") else []

    def apart(k: int) -> T:
        _threads.set(1)  # the cores are taken, so whatever `function` calls must not share them again
        # Threads that wake each other as often as these do are otherwise often left on one core.
        if len(cores) < len(parts):
            return function(parts[k])
        os.sched_setaffinity(0, cores[k :: len(parts)])
        try:
            return function(parts[k])
        finally:
            os.sched_setaffinity(0, cores)

    # The context carries the caller's np.errstate to the other threads.
    others = [_pool(os.getpid()).submit(copy_context().run, apart, k) for k in range(1, len(parts))]
    return [copy_context().run(apart, 0), *(other.result() for other in others)]
