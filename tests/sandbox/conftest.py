"""Machines to confine code on: root and an ordinary user, with and without Landlock."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from autograder.checker import wire
from autograder.checker.job import Job, Limits, Task
from autograder.checker.replies import read_replies
from autograder.checker.runner import Runner
from autograder.sandbox import confined_runner

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = {"PYTHONPATH": f"{ROOT}:{sysconfig.get_path('purelib')}", "PYTHONDONTWRITEBYTECODE": "1"}
DRIVER = b"def drive(code, **inputs):\n    return {'value': code.module('answer').run(**inputs)}\n"
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@cache
def public_python():
    """An interpreter that an ordinary user can run, with our packages. Ours may live in root's home."""
    for python in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        command = Machine(("root",), python).command("-c", "import numpy.random, autograder.sandbox")
        if subprocess.run(command, env=ENVIRONMENT, capture_output=True).returncode == 0:
            return python
    pytest.skip("no Python here that an ordinary user can run")


@dataclass(frozen=True)
class Machine:
    lacks: tuple[str, ...]
    python: str

    def command(self, *arguments):
        prefix = [sys.executable, str(Path(__file__).with_name("without.py")), ",".join(self.lacks)]
        return [*(prefix if self.lacks else []), self.python, *arguments]

    def run_python(self, program):
        environment = os.environ | ENVIRONMENT
        return subprocess.check_output(
            self.command("-c", program), env=environment, cwd="/", encoding="utf-8"
        )

    def runner(self, confined=True, **environment):
        model = confined_runner() if confined else Runner()
        return Runner(self.command(*model.command[1:]), model.environment | ENVIRONMENT | environment)

    def own(self, folder):
        if "root" in self.lacks:
            for path in (folder, *folder.rglob("*")):
                os.chown(path, 54321, 54321)


def machine_without(*features):
    from autograder.sandbox import files, jail

    if os.geteuid() != 0:
        if "root" not in features:
            pytest.skip("needs root")
        features, python = tuple(set(features) - {"root"}), sys.executable
        needs_landlock = True
    else:
        needs_landlock = bool({"root", "chroot"} & set(features))
        python = public_python() if needs_landlock else sys.executable
        if not needs_landlock and not jail.possible():
            pytest.skip("needs chroot")
    if needs_landlock and "landlock" not in features and not files.available():
        pytest.skip("needs Landlock")
    return Machine(features, python)


MACHINES = {"root": (), "user": ("root",), "root-no-landlock": ("landlock",), "root-no-chroot": ("chroot",)}


@pytest.fixture(scope="session", params=MACHINES)
def machine(request):
    return machine_without(*MACHINES[request.param])


@pytest.fixture
def without():
    return machine_without


@pytest.fixture(scope="session")
def confined(machine):
    with machine.runner() as runner:
        yield runner


@pytest.fixture(scope="session")
def unconfined(machine):
    with machine.runner(confined=False) as runner:
        yield runner


@pytest.fixture
def public_folder():
    """Unlike `tmp_path`, one that other users can enter, as they can most course folders."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)  # a worker's own clean-up may be running in it


@pytest.fixture(scope="session")
def submit():
    """Run the body of a function as submitted code, and return the reply."""

    def run(runner, body, limits=None, driver=DRIVER, **inputs):
        lines = ["import ctypes, os, signal, socket, sys", "from pathlib import Path", "import numpy as np"]
        lines += [f"def run({', '.join(inputs)}):", *(f"    {line}" for line in body.splitlines())]
        call = {"driver": ["calls", "drive", [], {}], "inputs": wire.encode(inputs)}
        task = Task("answer", [wire.encode(call | {"seed": 0, "measure_memory": False, "large": None})])
        sources = {"answer.py": "\n".join(lines).encode()}
        (ran,) = runner.run(Job(sources, {"calls.py": driver}, {}, [task], limits or Limits()))
        assert ran.ending != "unstarted", ran.data
        return read_replies(ran, 1)[0]

    return run
