"""Starts workers and hands them jobs."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, Self

from . import wire
from .job import Job, Run
from .worker import ended

ONE_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
SAME_ORDER = {"PYTHONHASHSEED": "0"}  # code that walks a set of strings gets the same score on every run


def python_command(module: str, function: str) -> list[str]:
    """Call a function of this very copy of `autograder`, leaving the working folder off the module path."""
    program = (
        "import sys; sys.path.insert(0, sys.argv.pop()); import autograder; del sys.path[0]; "
        f"import {module} as m; m.{function}()"
    )
    return [sys.executable, "-P", "-c", program, str(Path(__file__).resolve().parents[2])]


class Runner:
    """A worker that forks for each run. It starts when first needed, and again if it dies."""

    def __init__(self, command: list[str] | None = None, environment: dict[str, str] | None = None) -> None:
        self.command = command or python_command("autograder.checker.worker", "serve")
        self.environment = {
            **(os.environ if environment is None else environment),
            **ONE_THREAD,
            **SAME_ORDER,
        }
        self.process: subprocess.Popen[bytes] | None = None
        self.log: IO[bytes] | None = None

    def start(self) -> None:
        if self.process is None or self.process.poll() is not None:
            self.close()
            self.log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the worker)
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.log,
                env=self.environment,
                start_new_session=True,
            )

    def run(self, job: Job) -> list[Run]:
        """The runs of the job. If the worker itself fails, the rest end as "unstarted"."""
        if not job.tasks:
            return []
        self.start()
        assert self.process and self.process.stdin and self.process.stdout and self.log
        runs: list[Run] = []
        count = len(job.parts)
        try:
            with contextlib.suppress(BrokenPipeError):
                drivers = sorted({module for task in job.tasks for module in task.drivers})
                self.process.stdin.write(wire.frame([job.harness, drivers]))
                self.process.stdin.write(wire.frame(replace(job, harness={}).pack()))
                self.process.stdin.flush()
                for ending, data in wire.frames(self.process.stdout.read):
                    runs.append(Run(ending, data))
                    if len(runs) == count:
                        return runs
            self.log.seek(0)
            return runs + [Run("unstarted", self.log.read())] * (count - len(runs))
        finally:
            if len(runs) < count:  # also after an interrupt, which leaves replies in the pipe
                self.close()

    def close(self) -> None:
        if self.process is not None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            with contextlib.suppress(BrokenPipeError), self.process:
                pass
        if self.log is not None:
            self.log.close()
        self.process = self.log = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()


class SpawningRunner(Runner):
    """Starts a new process for each run: Windows has no `fork`, and on macOS it is unsafe."""

    def start(self) -> None:
        """There is nothing to keep warm."""

    def run(self, job: Job) -> list[Run]:
        return [self.run_alone(part) for part in job.parts]

    def run_alone(self, job: Job) -> Run:
        try:
            process = subprocess.run(
                python_command("autograder.checker.worker", "run_once"),
                input=wire.frame(job.pack()),
                capture_output=True,
                env=self.environment,
                timeout=job.limits.wall_seconds,
            )
        except subprocess.TimeoutExpired as late:
            return Run(*ended("wall", late.stdout or b""))
        return Run(*ended("crashed" if process.returncode else "exited", process.stdout or process.stderr))


def local_runner() -> Runner:
    """For code that needs no confinement: one's own, or the reference."""
    return Runner() if sys.platform == "linux" else SpawningRunner()
