"""Starts the confining worker."""

import os

from autograder.checker.runner import Runner, python_command

# Submitted code can read the worker's memory, and so its environment. These say only where things are.
INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "TMPDIR")


def confined_runner() -> Runner:
    """A runner that never runs code unconfined: where it cannot confine, every task ends as "unstarted"."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    environment |= {"PATH": "/usr/bin:/bin:/usr/sbin:/sbin", "PYTHONUTF8": "1"}
    return Runner(python_command("autograder.sandbox.__main__", "main"), environment)
