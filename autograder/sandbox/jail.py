"""What root adds: a root folder that holds the runtime alone, and an unprivileged user inside it.

Changing user is not enough. It would leave world-readable solutions in reach where there is no Landlock, and
would put a Python that lives under /root out of reach. The jail mirrors the real paths, so imports just work.
"""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

NOBODY = 65534


def possible() -> bool:
    """Containers may withhold `chroot` even from root."""
    try:
        os.chroot("/")
    except PermissionError:
        return False
    return True


def build(root: Path, paths: list[Path]) -> None:
    umask = os.umask(0o022)
    try:
        (root / "dev").mkdir(parents=True)
        # Making a device needs a privilege that containers often lack. A plain file would carry messages from
        # one submission to the next, so without the device there is no /dev/null.
        with suppress(OSError):
            os.mknod(root / "dev/null", stat.S_IFCHR, os.makedev(1, 3))
            os.chmod(root / "dev/null", 0o666)
        for path in paths:
            target = f"{root}{path}"
            os.makedirs(os.path.dirname(target), exist_ok=True)
            _mirror(str(path), target)
    finally:
        os.umask(umask)


def _mirror(source: str, target: str) -> None:
    status = os.stat(source)
    if stat.S_ISDIR(status.st_mode):
        os.makedirs(target, exist_ok=True)
        for entry in os.scandir(source):
            unused = entry.name == "tests" or ".opt-" in entry.name
            if not unused and (entry.is_file() or entry.is_dir(follow_symlinks=False)):
                _mirror(entry.path, f"{target}/{entry.name}")
        return
    # A hard link is free, but shares the original's owner and mode: NOBODY must be able only to read it.
    if status.st_mode & 0o026 == 0o004 and NOBODY not in (status.st_uid, status.st_gid):
        try:
            return os.link(os.path.realpath(source) if os.path.islink(source) else source, target)
        except FileExistsError:
            return
        except OSError:
            pass  # another file system
    shutil.copyfile(source, target)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))  # or cached bytecode would look stale


def become_nobody() -> None:
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, NOBODY)
