"""Runs jobs on this machine, several at a time, with only a few of them in memory."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from itertools import islice
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue

from autograder.checker.result import Result
from autograder.grading.job import Job, Plan, run_job
from autograder.grading.record import Record
from autograder.scoring import Scorer, Submission

Done = tuple[Record, bool]
Outcomes = Generator[tuple[Job, Done | None], None, None]  # None: the process that had the job died


class Worker(ExitStack):
    """Runs jobs one by one, and starts its scorer only once there is code to score."""

    def __init__(self, plan: Plan):
        super().__init__()
        self._plan = plan
        self._scorer: Scorer | None = None

    def run(self, job: Job) -> Done:
        return run_job(self._plan, job, self.score)

    def score(self, submission: Submission) -> Result:
        if self._scorer is None:
            self._scorer = self.enter_context(Scorer(self._plan.kit, sandbox=self._plan.sandbox))
        try:
            return self._scorer.score(submission)
        except Exception:
            self._scorer = None
            self.close()
            raise


class WorkerProcess:
    """A worker behind a pipe of its own. It starts when first needed, and again after its death.

    ProcessPoolExecutor will not do: one death fails every job under way, and in Python 3.11 a death during
    the start of another worker leaves the pool waiting for ever.
    """

    def __init__(self, plan: Plan):
        self._plan = plan
        self._started: tuple[BaseProcess, Connection] | None = None

    def run(self, job: Job) -> Done | None:
        try:
            pipe = self._started[1] if self._started else self._start()
            pipe.send(job)
            answer = pipe.recv()
        except (EOFError, OSError):
            self.close()
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _start(self) -> Connection:
        # Spawned, not forked: a copy of this process would hold the gradebook and the lock open.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs,))
            process.start()
        self._started = process, ours
        ours.send(self._plan)  # not as an argument, whose writing would not notice the reader's death
        return ours

    def close(self) -> None:
        if self._started:
            (process, pipe), self._started = self._started, None
            pipe.close()
            process.join()


def run_here(plan: Plan, jobs: Iterable[Job]) -> Outcomes:
    with Worker(plan) as worker:
        for job in jobs:
            yield job, worker.run(job)


def run_in_processes(plan: Plan, jobs: Iterable[Job], width: int) -> Outcomes:
    idle: SimpleQueue[WorkerProcess] = SimpleQueue()

    def run(job: Job) -> Done | None:
        worker = idle.get()
        try:
            return worker.run(job)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        for _ in range(width):
            idle.put(stack.enter_context(closing(WorkerProcess(plan))))
        yield from run_in_threads(run, jobs, width)


def run_in_threads(run: Callable[[Job], Done | None], jobs: Iterable[Job], width: int) -> Outcomes:
    """Yield each job as it ends. Some wait in line, so that work goes on while the gradebook is written."""
    waiting = iter(jobs)
    running: dict[Future[Done | None], Job] = {}
    executor = ThreadPoolExecutor(width)
    try:
        while True:
            running |= {executor.submit(run, job): job for job in islice(waiting, 4 * width - len(running))}
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        executor.shutdown(cancel_futures=True)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError), Worker(pipe.recv()) as worker:
        while True:
            job = pipe.recv()
            try:
                pipe.send(worker.run(job))
            except Exception as error:
                pipe.send(error)


def _exit_with_parent() -> None:
    """Once `grade` is killed another may start, and this process must not write beside it."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
