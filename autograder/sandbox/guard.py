"""Puts the layers together. All that is slow happens once, in the worker."""

import mmap
import os
import resource
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.sandbox import files, jail, runtime, scratch, syscalls

MAX_OPEN_FILES = 64
MAX_NEW_THREADS = 2048


@dataclass(frozen=True)
class Sandbox:
    scratch: Path
    jail: Path | None
    limits: dict[int, int]
    filters: list[Callable[[], None]]

    @contextmanager
    def guard(self) -> Iterator[Callable[[], None]]:
        """Entered by the supervisor around one child. The child calls what it yields."""
        scratch.empty(self.scratch)  # a supervisor that was killed left its files behind
        with mmap.mmap(-1, 4) as child:

            def confine() -> None:
                child[:] = os.getpid().to_bytes(4)
                child.close()  # or submitted code could choose whom `stop` kills
                self._confine()

            def stop() -> None:
                if pid := int.from_bytes(child[:]):
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)

            try:
                with scratch.watched(self.scratch, stop):
                    yield confine
            finally:
                scratch.empty(self.scratch)

    def _confine(self) -> None:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        for kind, limit in self.limits.items():
            resource.setrlimit(kind, (limit, limit))
        os.chdir(self.scratch)
        if self.jail:
            os.chroot(self.jail)
        if os.geteuid() == 0:
            jail.become_nobody()
        syscalls.prctl(syscalls.PR_SET_PDEATHSIG, signal.SIGKILL)  # after the change of user, which resets it
        tempfile.tempdir = os.environ["TMPDIR"] = os.environ["HOME"] = os.getcwd()
        sys.path[:] = [str(runtime.STDLIB), str(runtime.EXTENSIONS)]
        for apply in self.filters:
            apply()


def prepare(home: Path) -> Sandbox:
    """Build the sandbox in the private folder `home`, or raise if this machine cannot protect files."""
    jailed, landlocked = os.geteuid() == 0 and jail.possible(), files.available()
    if not jailed and not landlocked:
        raise RuntimeError(
            "this kernel has no Landlock (Linux 5.13 or later), and without it only root, with the right to "
            "chroot, can keep files from submitted code"
        )

    readable = runtime.readable()
    root = home / "root" if jailed else Path("/")
    folder = (root if jailed else home) / "scratch"
    if jailed:
        jail.build(root, readable)
    folder.mkdir(mode=0o700)
    if os.geteuid() == 0:
        os.chown(folder, jail.NOBODY, jail.NOBODY)
        if not jailed:
            home.chmod(0o711)

    filters = [syscalls.prepare()]
    if landlocked:
        # Python must list the standard library's folder to import from it.
        rules = ([root], root) if jailed else (readable, runtime.STDLIB)
        filters.insert(0, files.prepare(*rules, folder, root / "dev/null"))
    return Sandbox(folder, root if jailed else None, _limits(), filters)


def _limits() -> dict[int, int]:
    # The limit on threads counts all of the user's, so it starts from the number that the machine has now.
    threads = int(Path("/proc/loadavg").read_text(encoding="ascii").split()[3].partition("/")[2])
    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: scratch.MAX_FILE_BYTES,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_NPROC: threads + MAX_NEW_THREADS,
    }
    ceilings = {kind: resource.getrlimit(kind)[1] for kind in wanted}
    return {
        kind: limit if ceilings[kind] == resource.RLIM_INFINITY else min(limit, ceilings[kind])
        for kind, limit in wanted.items()
    }
