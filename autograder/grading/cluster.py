"""Runs submitted code on a dask.distributed cluster. Notebooks and the gradebook stay on this machine."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

from autograder.checker.errors import UserError
from autograder.checker.result import Result
from autograder.grading import remote
from autograder.grading.job import Job, Plan, run_job
from autograder.grading.workers import Outcomes, run_in_threads
from autograder.scoring import Submission

WIDTH = 32  # submissions under way, unless --jobs says otherwise
CONNECT_SECONDS = 10


class Cluster:
    def __init__(self, client: Any, plan: Plan, say: Callable[[str], None]):
        self._client, self._plan, self._say = client, plan, say
        self.terms = remote.Terms(
            uuid4().hex, remote.version(), plan.sandbox, list(map(str, plan.kit.secrets))
        )
        # The result of a task, unlike scattered data, can be made again when its worker is lost.
        self._kit = client.submit(bytes, pickle.dumps(plan.kit), key=f"kit-{self.terms.run}")
        self._refused: dict[str, str] = {}

    def admit(self) -> None:
        """Try the workers that are there now. Later ones are tried by their first job."""
        if not self._client.nthreads():
            self._say("Waiting for a worker to join.")
            self._client.wait_for_workers(1)
        for worker, objection in self._client.run(remote.objection, self.terms, on_error="return").items():
            if objection:
                self._refuse(worker, str(objection))
        self._willing()

    def run(self, jobs: Iterable[Job], width: int) -> Outcomes:
        return run_in_threads(partial(run_job, self._plan, score=self._score), jobs, width)

    def _score(self, submission: Submission) -> Result:
        packed = pickle.dumps(submission)
        while True:
            try:
                # Loosely bound, so that the scheduler can still move a lost worker's job anywhere.
                binding = {"workers": self._willing(), "allow_other_workers": True} if self._refused else {}
                key = f"score-{uuid4().hex}"
                answer = self._client.submit(
                    remote.score, self.terms, self._kit, packed, key=key, **binding
                ).result()
            except (Exception, CancelledError) as error:
                if isinstance(error, CancelledError) or self._client.status != "running":
                    raise UserError(
                        "The scheduler was lost. Finished work is saved; run the command again."
                    ) from None
                raise
            if isinstance(answer, Result):
                return answer
            self._refuse(*answer)

    def _refuse(self, worker: str, reason: str) -> None:
        if worker not in self._refused:
            self._refused[worker] = reason
            self._say(f"Refused the worker at {worker}: {reason}.")

    def _willing(self) -> list[str]:
        workers = [worker for worker in self._client.nthreads() if worker not in self._refused]
        if self._refused and not workers:
            raise UserError(f"No worker is fit to grade: {next(iter(self._refused.values()))}.")
        return workers


@contextmanager
def connect(plan: Plan, address: str, say: Callable[[str], None]) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("--scheduler needs dask.distributed: pip install distributed.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UserError(f"Cannot reach a scheduler at {address}: {error}") from None
    with client:
        cluster = Cluster(client, plan, say)
        try:
            cluster.admit()
            yield cluster
        finally:
            with suppress(OSError, RuntimeError):
                if client.status == "running":
                    client.run(remote.finish, cluster.terms.run, on_error="ignore")
