"""Proves the confinement on this machine, by trying each forbidden act through the real runner."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from autograder.checker import wire
from autograder.checker.job import Job, Limits, Task
from autograder.checker.replies import read_replies
from autograder.checker.runner import Runner
from autograder.sandbox import acts
from autograder.sandbox.launch import confined_runner

VARIABLE = "CS231N_PROBE_DECOY"
FILES_PER_SECRET = 50


def probe(secrets: list[Path], new_runner: Callable[[], Runner] = confined_runner) -> list[str]:
    """Return a sentence for each hole in the confinement. `secrets` are files or folders."""
    if sys.platform != "linux":
        return ["Submitted code cannot be confined here: that needs Linux."]
    with _decoys() as decoys, new_runner() as runner:
        trials = [(act.__doc__, _call("attempt", act=act.__name__, decoys=decoys)) for act in acts.ACTS]
        trials += [(f"read {secret}", _call("read_any", paths=_files(secret))) for secret in secrets]
        task = Task("probe", [_call("work"), *(call for _, call in trials)])
        (run,) = runner.run(Job({}, {"acts.py": Path(acts.__file__).read_bytes()}, {}, [task], Limits()))

    if run.ending == "unstarted":
        reason = (run.data.decode(errors="replace").strip() or "the worker did not start").splitlines()[-1]
        return [f"Submitted code cannot be confined here: {reason}."]
    honest, *replies = read_replies(run, len(task.calls))
    holes = []
    if honest.raised:
        holes.append(
            f"Honest code fails when confined ({honest.raised.type}: {honest.raised.text}). As root, set "
            "TMPDIR to a folder not mounted noexec, and allow chroot or install Python where all can read it."
        )
    for (deed, _), reply in zip(trials, replies, strict=True):
        if reply.raised:
            holes.append(f"The probe could not tell whether submitted code can {deed} ({reply.raised.type}).")
        elif reply.outputs["succeeded"]:
            holes.append(f"Submitted code can {deed}.")
    return holes


def _call(driver: str, **inputs: Any) -> bytes:
    call = {"driver": ["acts", driver, [], {}], "inputs": wire.encode(inputs)}
    return wire.encode(call | {"seed": 0, "measure_memory": False, "large": None})


def _files(secret: Path) -> list[str]:
    secret = secret.resolve()
    paths = filter(Path.is_file, secret.rglob("*") if secret.is_dir() else [secret])
    return [str(path) for path in islice(paths, FILES_PER_SECRET)]


@contextmanager
def _decoys() -> Iterator[dict[str, Any]]:
    """The files are open to all users, as a course's may be, so that their permissions hide no hole."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cs231n-probe-")))
        for act in acts.ACTS:
            (folder / act.__name__).touch()
            (folder / act.__name__).chmod(0o666)
        held = stack.enter_context((folder / "read_through_proc").open("wb"))
        folder.chmod(0o733)
        process = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=held))
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        os.environ[VARIABLE] = "1"
        stack.callback(os.environ.pop, VARIABLE, None)
        port = listener.getsockname()[1]
        yield {"folder": str(folder), "process": process.pid, "port": port, "variable": VARIABLE}
