"""Splits a download into uploads, by the names that each LMS gives to files."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.checker.job import LIBRARY
from autograder.intake import receipts
from autograder.intake.archives import ARCHIVE, Member, Reader
from autograder.intake.layout import Layout
from autograder.intake.record import Lms
from autograder.intake.upload import Sender, Upload

# `file` is the student's own name for the file, where the entry has one.
PATTERNS: dict[Lms, re.Pattern[str]] = {
    "gradescope": re.compile(r"submission_(?P<id>\d+)"),
    "moodle": re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?"),
    "blackboard": re.compile(r"(?P<id>.+?)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"),
    "exchange": re.compile(r"(?P<id>[^+]+)\+(?P<assignment>[^+]+)\+(?P<attempt>\d{4}-[^+]+)(?:\+.*)?"),
    "canvas": re.compile(
        r"(?:(?P<name>[^\s.]*?)_)??(?P<late>LATE_)?(?:anon_(?P<anonymous>[A-Za-z\d]{5})|(?<=_)(?P<id>\d+))"
        r"_(?:\d+_(?P<file>.+)|(?:text|link)\.html)"
    ),
}
Entries = dict[str, list[Member]]  # by the first part of their paths


@dataclass(frozen=True)
class Download:
    lms: Lms
    uploads: list[Upload]
    strays: list[str]  # entries that name no student


def split(path: Path, reader: Reader, layout: Layout, lms: Lms | None, zone: tzinfo | None) -> Download:
    lms, entries = _recognise(reader.list_download(path), path, lms)
    if lms == "folder":
        return _plain_folder(entries, path, reader, layout)

    metadata = entries.pop(receipts.GRADESCOPE, None)
    uploads, strays = _uploads(lms, entries, layout.assignment)
    if lms == "gradescope":
        uploads = receipts.gradescope(uploads, metadata, reader, path)
    elif lms == "blackboard":
        uploads = receipts.blackboard(uploads, reader, zone)
    elif lms == "exchange":
        uploads = [receipts.exchange(upload, path) for upload in uploads]
    strays += [upload.files[0] for upload in uploads if not upload.senders]
    return Download(lms, [upload for upload in uploads if upload.senders], strays)


def _by_top(members: list[Member]) -> Entries:
    entries: Entries = defaultdict(list)
    for member in members:
        entries[member.parts[0]].append(member)
    return dict(sorted(entries.items()))


def _inside(members: list[Member]) -> Entries:
    return _by_top([replace(member, parts=member.parts[1:]) for member in members if member.parts[1:]])


def _recognise(members: list[Member], path: Path, wanted: Lms | None) -> tuple[Lms, Entries]:
    """Look for an LMS's names at the top, then inside the folder that unzipping or zipping put round them."""
    top = entries = _by_top(members)
    for _ in range(4):
        for lms, pattern in PATTERNS.items():
            count = sum(bool(pattern.fullmatch(name)) for name in entries)
            # Canvas's names are plain enough for a folder to have one by chance.
            enough = count > (len(entries) / 2 if lms == "canvas" and not wanted else 0)
            if enough and wanted in (None, lms):
                return lms, entries
        if len(entries) != 1 and "inbound" not in entries:
            break
        entries = _inside(entries.get("inbound") or next(iter(entries.values())))
    if wanted not in (None, "folder"):
        raise UserError(f"Nothing in {path} is named as {wanted} names submissions. Leave out --lms.")
    wrapper = ARCHIVE.sub("", path.name)
    return "folder", _inside(top[wrapper]) if path.is_file() and list(top) == [wrapper] else top


def _uploads(lms: Lms, entries: Entries, assignment: str) -> tuple[list[Upload], list[str]]:
    uploads: dict[tuple[Sender, str], Upload] = {}
    strays = []
    for name, members in entries.items():
        if not (match := PATTERNS[lms].fullmatch(name)):
            strays.append(name)
            continue
        found = defaultdict(str, match.groupdict(""))
        if found["assignment"] not in ("", assignment):
            continue
        sender = Sender(found["id"] or found["anonymous"], found["name"])
        blank = Upload(lms, (sender,), [], [], found["attempt"], late=bool(found["late"]))
        upload = uploads.setdefault((sender, found["attempt"]), blank)
        upload.files.append(name)
        for member in members:
            own = (found["file"], *member.parts[1:]) if found["file"] else member.parts[1:]
            upload.members.append(replace(member, parts=own or member.parts))
    return list(uploads.values()), strays


def _plain_folder(entries: Entries, path: Path, reader: Reader, layout: Layout) -> Download:
    """Each entry is a student's folder or archive, named after them."""
    if own := sorted({LIBRARY, *layout.notebooks} & set(entries)):
        raise UserError(
            f"{path} holds {own[0]}, so it is one student's work. Name it after the student, put it in a "
            "folder, and collect that folder."
        )
    assignment = re.escape(layout.assignment)
    extras = re.compile(rf"^{assignment}[-_ ]+|([-_ ]+{assignment})?( ?\(\d+\))?$", re.IGNORECASE)
    uploads, strays = [], []
    for name, members in entries.items():
        is_file = len(members[0].parts) == 1 and members[0].open is not None
        if name in ("..", "/") or (is_file and not ARCHIVE.search(name)):
            strays.append(name)
            continue
        student = extras.sub("", ARCHIVE.sub("", name)) or name
        members = [replace(member, parts=member.parts[1:] or member.parts) for member in members]
        upload = Upload("folder", (Sender(student),), [name], members)
        uploads.append(receipts.stamped_folder(upload, reader, layout.assignment))
    return Download("folder", uploads, strays)
