"""Where grading reads and writes, and writes that a crash cannot leave half done."""

import hashlib
import json
import os
from collections import deque
from pathlib import Path
from typing import Any

from autograder.checker.errors import UserError

MAX_ENTRIES = 20_000
RECEIPTS = ("timestamp.txt", "submission_secret.txt")
LITTER = {"__pycache__", "__MACOSX", ".git", "site-packages", "node_modules"}

Listing = dict[str, tuple[int, int, int]]  # relative path -> size, modification time, change time


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def submitters(root: Path, assignment: str) -> list[str]:
    """Return the students who have a folder for the assignment in `submitted/`."""
    folders = (root / "submitted").glob(f"[!.]*/{assignment}")
    students = sorted(folder.parent.name for folder in folders if folder.is_dir())
    for odd in (student for student in students if not student.isprintable()):
        raise UserError(f"The folder {odd!r} in submitted/ cannot serve as a student's id. Rename it.")
    return students


def staff_folder(root: Path, assignment: str) -> Path:
    """Return the folder for what students must not see, closed to other users."""
    (root / "staff").mkdir(mode=0o700, exist_ok=True)
    (root / "staff" / assignment).mkdir(exist_ok=True)
    return root / "staff" / assignment


def list_files(folder: Path) -> Listing:
    """List a submission's regular files, shallowest first, following no link."""
    listing: Listing = {}
    queue, seen = deque([""]), 0
    while queue and seen < MAX_ENTRIES:
        prefix = queue.popleft()
        for entry in sorted(os.scandir(f"{folder}/{prefix}"), key=lambda entry: entry.name):
            seen += 1
            if entry.is_file(follow_symlinks=False):
                stat = entry.stat()
                listing[prefix + entry.name] = (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
            elif entry.is_dir(follow_symlinks=False) and entry.name not in LITTER:
                queue.append(f"{prefix}{entry.name}/")
    return listing


def signature(folder: Path) -> str:
    """Return a value that changes when any file does, without reading one."""
    try:
        return digest(list_files(folder))
    except OSError as error:
        return str(error)


def write(path: Path, data: bytes) -> None:
    """Replace a file whole, unless it holds `data` already."""
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # With a fixed name, the next run reuses whatever a killed one left.
    partial = path.with_name(f".{path.name}.part")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def copy_receipts(submitted: Path, destination: Path) -> None:
    """Copy the two small files by which nbgrader and its exchange recognise a submission."""
    for name in RECEIPTS:
        source = submitted / name
        if source.is_file() and not source.is_symlink() and source.stat().st_size < 1000:
            write(destination / name, source.read_bytes())
        else:
            (destination / name).unlink(missing_ok=True)
