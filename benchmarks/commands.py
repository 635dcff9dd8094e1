"""Runs a command as a user would, and notes its time and memory."""

import os
import subprocess
import sys
import sysconfig
import time
from dataclasses import dataclass
from pathlib import Path

# Reports the command's own peak memory, since getrusage would count its parent's as well.
CS231N = """
import atexit, pathlib, sys
from autograder.cli import main
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text("utf-8"), file=sys.stderr))
main()
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    errors: str

    @property
    def megabytes(self) -> float:
        return int(self.errors.rpartition("VmHWM:")[2].split()[0]) / 1024


def python(folder: Path, *arguments: str) -> Timing:
    # nbgrader runs `alembic` and `python` by name.
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return Timing(time.perf_counter() - start, done.stderr)


def cs231n(folder: Path, *arguments: str) -> Timing:
    return python(folder, "-c", CS231N, *arguments)
