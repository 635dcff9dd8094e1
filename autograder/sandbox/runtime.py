"""The files that confined code may read: Python's standard library, NumPy, and the libraries they link to.

They are named one by one, because the folders that hold them often hold `site-packages` too, and the solved
library is installed there.
"""

import ctypes
import os
import sys
import sysconfig
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import numpy as np

STDLIB = Path(os.__file__).parent
EXTENSIONS = Path(
    next((path for path in sys.path if path.endswith("lib-dynload")), sysconfig.get_config_var("DESTSHARED"))
)
# Large, and of no use without a screen or a network.
UNUSED = {"ensurepip", "idlelib", "lib2to3", "pydoc_data", "tkinter", "turtledemo", "venv"}


def readable() -> list[Path]:
    """Return files, and folders that may be read whole."""
    names = (sys.stdlib_module_names - UNUSED) | {"__pycache__"}
    modules = [
        path for path in STDLIB.iterdir() if path.stem in names or path.name.startswith("_sysconfigdata")
    ]
    numpy = Path(np.__file__).parent
    extensions = [path for path in EXTENSIONS.iterdir() if path.name.endswith(tuple(EXTENSION_SUFFIXES))]
    paths = [*modules, EXTENSIONS, numpy, numpy.with_name("numpy.libs"), Path("/etc/ld.so.cache")]
    return [path for path in (*paths, *_linked_libraries(extensions)) if path.exists()]


class _Loaded(ctypes.Structure):
    """The dynamic loader's `struct link_map`: what it has loaded, under the names that it opened."""

    _fields_ = [
        ("base", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("dynamic", ctypes.c_void_p),
        ("next", ctypes.c_void_p),
    ]


def _loaded() -> set[bytes]:
    names, address = set(), ctypes.CDLL(None)._handle
    while address:
        entry = _Loaded.from_address(address)
        names.add(entry.name)
        address = entry.next
    return names


def _linked_libraries(extensions: list[Path]) -> list[Path]:
    """Ask the loader what importing the extensions would open. A throw-away fork keeps the worker small."""
    read, write = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            before = _loaded()
            for extension in extensions:
                with suppress(OSError):
                    ctypes.CDLL(str(extension))
            with open(write, "wb") as pipe:
                pipe.write(b"\0".join(_loaded() - before))
        finally:
            os._exit(0)
    os.close(write)
    with open(read, "rb") as pipe:
        names = pipe.read().split(b"\0")
    os.waitpid(pid, 0)
    return sorted({Path(os.path.normpath(os.fsdecode(name))) for name in names if name} - set(extensions))
