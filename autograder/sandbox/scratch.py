"""The one folder that confined code may write to: empty at the start of each child, and bounded."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

MAX_FILE_BYTES = 16 << 20
MAX_BYTES = 64 << 20
MAX_ENTRIES = 256
POLL_SECONDS = 0.05


@contextmanager
def private_folder() -> Iterator[Path]:
    """Yield a folder that is removed when this process and its forks end, even if they are killed."""
    folder = tempfile.mkdtemp(prefix="cs231n-sandbox-")
    # The shell's `read` returns when the last holder of its pipe has gone.
    with subprocess.Popen(
        ["/bin/sh", "-c", 'read _; exec rm -rf -- "$0"', folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ):
        yield Path(folder).resolve()


def empty(folder: Path) -> None:
    if os.listdir(folder):  # unlike shutil.rmtree, find copes with any depth of nesting
        subprocess.run(["find", folder, "-mindepth", "1", "-delete"], check=True, stdin=subprocess.DEVNULL)


def overfull(folder: Path) -> bool:
    pending, entries, size = [str(folder)], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entries > MAX_ENTRIES or size > MAX_BYTES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # the code is still running, and has just removed it
        except OSError:
            return True  # nested too deeply to be measured
    return False


@contextmanager
def watched(folder: Path, stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` if the folder outgrows its bounds. Linux has no quota that an ordinary user can set.

    A timer does the looking, because the caller is about to fork and so must have no other thread.
    """
    previous = signal.signal(signal.SIGALRM, lambda *_: stop() if overfull(folder) else None)
    signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS, POLL_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
