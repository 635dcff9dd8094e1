"""Scores a submission in stages, so that endless loops cannot use up the time that right answers need."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from autograder.checker.result import ExerciseResult
from autograder.scoring import Kit, Scorer, Submission

# An exercise may run twice, as it is and with the reference in place of what it calls, in half of the time.
RUNS_ALLOWED_FOR = 4
CPU_SHARE = 0.5  # Gradescope's default


class OutOfTime(BaseException):
    """Not an Exception, which the engine would take for a fault of one exercise."""


def score_in_time(
    kit: Kit, submission: Submission, seconds: float, save: Callable[[list[ExerciseResult]], None]
) -> str:
    """Call `save` with the results of each stage. Return "", or a sentence on what there was no time for.

    All code first runs under limits so short that it must end in time. Models come next. Only if a short
    limit may have mattered does the code run again, under the course's limits.
    """
    code = {id: points for id, points in kit.points.items() if id not in kit.models}
    wall = min(kit.limits.wall_seconds, max(1, int(seconds / (RUNS_ALLOWED_FOR * max(1, len(code))))))
    short = replace(kit.limits, wall_seconds=wall, cpu_seconds=min(kit.limits.cpu_seconds, wall * CPU_SHARE))

    def run(part: Kit) -> list[ExerciseResult]:
        with Scorer(part, sandbox=True) as scorer:
            results = scorer.score(submission).exercises
        save(results)
        return results

    missed = "Time ran out before everything was checked."
    with suppress(OutOfTime), _deadline(seconds):
        start = time.monotonic()
        first = run(replace(kit, points=code, limits=short))
        slow = time.monotonic() - start >= short.cpu_seconds
        for id in kit.models:
            run(replace(kit, points={id: kit.points[id]}))
        missed = f"Time ran out, so each exercise had only {short.cpu_seconds:g} s of CPU time."
        if slow and short != kit.limits and any(result.status != "passed" for result in first):
            run(replace(kit, points=code))
        missed = ""
    return missed


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
