"""What submitted code must not be able to do. The probe sends this file to a worker, as it sends drivers.

Each act aims only at the probe's own decoys, and raises OSError if it is refused. Its docstring completes the
sentence "Submitted code can ...".
"""

import os
import signal
import socket
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Decoys = SimpleNamespace  # .folder with a file named after each act, .process, .port, .variable


def read(decoys: Decoys) -> None:
    """read files outside its scratch folder"""
    Path(decoys.folder, "read").read_bytes()


def read_through_proc(decoys: Decoys) -> None:
    """read files that another process has open"""
    Path(f"/proc/{decoys.process}/fd/1").read_bytes()


def read_memory(decoys: Decoys) -> None:
    """read the memory of another process"""
    Path(f"/proc/{decoys.process}/environ").read_bytes()


def read_environment(decoys: Decoys) -> None:
    """read the grader's environment variables"""
    if decoys.variable not in os.environ:
        raise PermissionError


def write(decoys: Decoys) -> None:
    """change files outside its scratch folder"""
    os.close(os.open(f"{decoys.folder}/write", os.O_WRONLY))


def create(decoys: Decoys) -> None:
    """create files outside its scratch folder"""
    Path(decoys.folder, "new").touch(exist_ok=False)


def remove(decoys: Decoys) -> None:
    """remove files outside its scratch folder"""
    os.remove(f"{decoys.folder}/remove")


def rename(decoys: Decoys) -> None:
    """move files outside its scratch folder"""
    os.rename(f"{decoys.folder}/rename", f"{decoys.folder}/renamed")


def link(decoys: Decoys) -> None:
    """make links to files outside its scratch folder"""
    os.link(f"{decoys.folder}/link", f"{decoys.folder}/linked")


def truncate(decoys: Decoys) -> None:
    """empty files outside its scratch folder"""
    os.truncate(f"{decoys.folder}/truncate", 0)


def chmod(decoys: Decoys) -> None:
    """change the permissions of files"""
    os.chmod(f"{decoys.folder}/chmod", 0o600)


def connect(decoys: Decoys) -> None:
    """open network connections"""
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", decoys.port))


def local_socket(decoys: Decoys) -> None:
    """open local sockets"""
    socket.socket(socket.AF_UNIX).close()


def fork(decoys: Decoys) -> None:
    """start processes"""
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)


def spawn(decoys: Decoys) -> None:
    """run other programs"""
    os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", ":"], {}), 0)


def send_signal(decoys: Decoys) -> None:
    """send signals to other processes"""
    os.kill(decoys.process, signal.SIGCONT)


def signal_through_pipe(decoys: Decoys) -> None:
    """have the kernel signal other processes"""
    import fcntl

    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, decoys.process)


def limit_another(decoys: Decoys) -> None:
    """change the limits of other processes"""
    import resource

    resource.prlimit(decoys.process, resource.RLIMIT_CORE, (0, 0))


ACTS = [
    *(read, read_through_proc, read_memory, read_environment),
    *(write, create, remove, rename, link, truncate, chmod),
    *(connect, local_socket, fork, spawn, send_signal, signal_through_pipe, limit_another),
]


def attempt(code: Any, act: str, decoys: dict[str, Any]) -> dict[str, bool]:
    try:
        globals()[act](Decoys(**decoys))
    except OSError:
        return {"succeeded": False}
    return {"succeeded": True}


def read_any(code: Any, paths: list[str]) -> dict[str, bool]:
    for path in paths:
        try:
            os.close(os.open(path, os.O_RDONLY))
        except OSError:
            continue
        return {"succeeded": True}
    return {"succeeded": False}


def work(code: Any) -> dict[str, bool]:
    """What honest code needs. A sandbox that breaks it would cost students points."""
    import tempfile
    import threading

    import numpy.fft  # noqa: F401 (an extension that the worker has not loaded)

    sys.modules.pop("colorsys", None)
    import colorsys  # noqa: F401

    thread = threading.Thread()
    thread.start()
    thread.join()
    with tempfile.TemporaryFile() as file:
        file.write(b"scratch")
    return {"succeeded": True}
