"""Reads, from one upload, every file that could be part of the work."""

import re
from dataclasses import dataclass

from autograder.checker.job import LIBRARY
from autograder.intake.archives import ARCHIVE, MB, Member, Reader, Refused
from autograder.intake.layout import Layout

MAX_UPLOAD_BYTES = 2048 * MB  # of archives, which are unpacked on disk
MAX_WORK_BYTES = 512 * MB  # of notebooks, code and models, which are held in memory
MAX_FILE_BYTES = {"ipynb": 64 * MB, "npz": 64 * MB, "py": 4 * MB}
MAX_FILES = 3000
MAX_ARCHIVES = 50
MAX_DEPTH = 4
KIND = re.compile(r"\.(ipynb|py|npz)(\.txt|\.json)?$", re.IGNORECASE)  # browsers add the second suffix
DATA_SET = re.compile(r"cifar-?10|flickr8k|(train|val)201[47]", re.IGNORECASE)
UNSUPPORTED = re.compile(r"\.(rar|7z|zipx)$", re.IGNORECASE)
# The checker, an environment's files, and the copies that saving, `carry` and corrections keep.
NOT_WORK = re.compile(
    r"(^|/)(exercises/harness|autograder/checker|lib/python3\.\d+"
    r"|models/previous|backups/\d{4}-\d\d-\d\d-\d{4}-\w+|corrections/cs231n_lib)/"
)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    kind: str  # "ipynb", "py" or "npz"
    data: bytes

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def read_files(members: list[Member], layout: Layout) -> list[File]:
    """Return the notebooks, code and models at any depth of packing, or raise Refused.

    An archive that cannot be opened refuses the whole upload, since it may hold the latest work.
    """
    files: list[File] = []
    pending = [(member, 0) for member in reversed(members)]
    archives = 0
    with Reader(MAX_UPLOAD_BYTES) as unpacker, Reader(MAX_WORK_BYTES) as reader:
        while pending:
            member, depth = pending.pop()
            if member.escapes:
                raise Refused(f"{member.path} points outside its folder.")
            if NOT_WORK.search(member.path):
                continue
            if kind := _kind(member, layout):
                if len(files) == MAX_FILES:
                    raise Refused(f"It has more than the limit of {MAX_FILES:,} notebooks and Python files.")
                files.append(File(member.parts, kind, reader.read(member, MAX_FILE_BYTES[kind])))
            elif member.open is None and ([member] == members or {LIBRARY, "models"} & set(member.parts)):
                reader.read(member, 0)  # refuses it: a link stands where work should be
            elif _is_data(member):
                continue
            elif UNSUPPORTED.search(member.name):
                raise Refused(f"{member.path} is a kind of archive that cannot be opened here.")
            elif ARCHIVE.search(member.name):
                archives += 1
                if depth == MAX_DEPTH or archives > MAX_ARCHIVES:
                    raise Refused(
                        f"It has over {MAX_ARCHIVES} archives, or nests them over {MAX_DEPTH} deep."
                    )
                pending += [(inner, depth + 1) for inner in reversed(unpacker.unpack(member))]
    return files


def _kind(member: Member, layout: Layout) -> str | None:
    kind = match[1].lower() if (match := KIND.search(member.name)) else None
    return None if kind == "npz" and not layout.model_for(member.name) else kind


def _is_data(member: Member) -> bool:
    """Whether this is part of a data set, which can be large and is no work. A lone upload never is."""
    folders = {part.lower() for part in member.parts[:-1]}
    return bool(folders and (folders & {"data", "datasets"} or DATA_SET.match(member.name)))
