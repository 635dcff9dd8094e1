"""Runs jobs on this machine, several at a time, with only a few of them in memory."""

import multiprocessing
import multiprocessing.util
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from itertools import islice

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


def run_here(plan: Plan, jobs: Iterable[Job]) -> Outcomes:
    with Worker(plan) as worker:
        for job in jobs:
            yield job, worker.run(job)


def run_in_processes(plan: Plan, jobs: Iterable[Job], width: int) -> Outcomes:
    # Spawned, not forked: a copy of this process would hold the gradebook and the lock open.
    pool = partial(ProcessPoolExecutor, width, multiprocessing.get_context("spawn"), _start, (plan,))
    return run_on(pool, _run, jobs, backlog=1 if width == 1 else 2 * width)


def run_on(
    pool: Callable[[], Executor], run: Callable[[Job], Done], jobs: Iterable[Job], backlog: int
) -> Outcomes:
    """Yield each job as it ends. A pool that breaks is replaced."""
    waiting = iter(jobs)
    running: dict[Future[Done], Job] = {}
    executor = pool()
    try:
        while True:
            for job in islice(waiting, backlog - len(running)):
                try:
                    running[executor.submit(run, job)] = job
                except BrokenExecutor:
                    executor.shutdown()
                    executor = pool()
                    running[executor.submit(run, job)] = job
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                died = isinstance(future.exception(), BrokenExecutor)
                yield running.pop(future), None if died else future.result()
    finally:
        executor.shutdown(cancel_futures=True)


_worker: Worker


def _start(plan: Plan) -> None:
    global _worker
    _worker = Worker(plan)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    multiprocessing.util.Finalize(None, _worker.close, exitpriority=0)


def _exit_with_parent() -> None:
    """Once `grade` is killed another may start, and this process must not write beside it."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _run(job: Job) -> Done:
    return _worker.run(job)
