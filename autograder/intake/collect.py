"""Collects one download into the course, on top of whatever was collected before."""

import hashlib
import shutil
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.checker.errors import UserError
from autograder.course import Course
from autograder.intake.archives import MB, NoRoom, Reader, Refused
from autograder.intake.attempts import Outcome, choose
from autograder.intake.downloads import Download, split
from autograder.intake.identify import Directory, Unmatched
from autograder.intake.layout import Layout
from autograder.intake.record import Entry, Lms, Record, Status, read_record, write_record
from autograder.intake.roster import Person, read_roster
from autograder.intake.store import Store
from autograder.intake.times import nbgrader_timestamp, parse_time
from autograder.intake.upload import Upload

MAX_DOWNLOAD_BYTES = 50_000 * MB
MAX_DOWNLOAD_ENTRIES = 5_000_000


@dataclass
class Summary:
    lms: Lms
    record: Record
    roster: list[Person]
    changed: list[str] = field(default_factory=list)  # the students whose entries are new
    notes: list[str] = field(default_factory=list)  # about this run alone


def collect_download(
    course: Course,
    assignment: str,
    path: Path,
    roster: Path | None = None,
    *,
    lms: Lms | None = None,
    force: bool = False,
) -> Summary:
    """`force` takes every upload again, even one that was collected before or is older than what is there."""
    layout = Layout.of_release(course, assignment)
    store = Store(course.root, assignment)
    if not path.exists():
        raise UserError(f"There is no {path}. Give the LMS's zip, or a folder with one entry per student.")
    submitted = (course.root / "submitted").resolve()
    if path.resolve().is_relative_to(submitted) or submitted.is_relative_to(path.resolve()):
        raise UserError(f"{path} overlaps submitted/, which collect writes. Move the uploads somewhere else.")
    kept_roster = store.home / "roster.csv"
    people = read_roster(roster or kept_roster) if roster or kept_roster.exists() else []

    store.home.mkdir(parents=True, exist_ok=True)
    try:
        with (
            FileLock(store.home / ".lock", timeout=0),
            Reader(MAX_DOWNLOAD_BYTES, MAX_DOWNLOAD_ENTRIES) as reader,
        ):
            download = split(path, reader, layout, lms, course.settings.timezone)
            if not download.uploads:
                raise UserError(
                    f"{path} holds no upload for {assignment}. See docs/collecting.md for the forms."
                )
            summary = Summary(download.lms, read_record(course.root, assignment), people)
            if roster and roster.resolve() != kept_roster.resolve():
                shutil.copyfile(roster, kept_roster)
            try:
                _file_all(download, layout, store, summary, force)
            finally:
                write_record(course.root, assignment, summary.record)
            return summary
    except Timeout:
        raise UserError(f"Another collect of {assignment} is running. Wait for it to finish.") from None
    except Refused as error:
        raise UserError(f"{error} Download it again, or unpack it and collect the folder.") from None
    except NoRoom as error:
        raise UserError(
            f"Cannot unpack in the temporary folder: {error}. Free space or set TMPDIR."
        ) from None


def _file_all(download: Download, layout: Layout, store: Store, summary: Summary, force: bool) -> None:
    entries = summary.record.students
    directory = Directory(summary.roster, entries.values())
    # What an earlier download left over stays on the list until it is seen again.
    names = [*download.strays, *(upload.files[0] for upload in download.uploads)]
    starts = tuple(printable(f"{name} ") for name in names)
    unmatched = [f"{name} names no student." for name in download.strays]
    claims: dict[Person, list[Upload]] = defaultdict(list)
    for upload in download.uploads:
        try:
            for person in directory.owners(upload):
                claims[person].append(upload)
        except Unmatched as error:
            unmatched.append(f"{upload.files[0]} {error}.")
    earlier = [sentence for sentence in summary.record.unmatched if not sentence.startswith(starts)]
    summary.record.unmatched[:] = [*earlier, *map(printable, unmatched)]

    _withdraw(claims, store, summary)
    for person, uploads in sorted(claims.items(), key=lambda claim: claim[0].id):
        outcome = choose(uploads, layout)
        old = entries.get(person.id, Entry(person.id, "missing"))
        new = _entry(person, outcome, directory, old)
        if not force and (reason := _reason_to_keep(old, new, store)) is not None:
            entries[person.id] = replace(old, name=new.name, email=new.email, group=new.group)
            summary.notes += [f"{person.id}: {reason} --force takes it."] * bool(reason)
        else:
            entries[person.id] = _file(old, new, outcome, store)
            summary.changed.append(person.id)
    for person in summary.roster:
        if person.id not in entries:
            status: Status = "collected" if store.listing(person.id) else "missing"
            entries[person.id] = Entry(
                person.id, status, person.name, person.email, person.group, None, person.lms_id
            )


def _withdraw(claims: dict[Person, list[Upload]], store: Store, summary: Summary) -> None:
    """Take back work that a new or corrected roster gives to somebody else."""
    owners: dict[str, set[str]] = defaultdict(set)
    for person, uploads in claims.items():
        for name in (name for upload in uploads for name in upload.files):
            owners[name].add(person.id)
    entries = summary.record.students
    for entry in list(entries.values()):
        if any(name in owners and entry.student not in owners[name] for name in entry.files):
            del entries[entry.student]
            if place := store.set_aside(entry.student):
                summary.notes.append(
                    f"{entry.student}: the roster gives their upload to another. Moved to {place}."
                )


def _entry(person: Person, outcome: Outcome, directory: Directory, old: Entry) -> Entry:
    upload, work = outcome.upload, outcome.work
    owners = directory.owners(upload)
    sender = owners[person]
    time, late = upload.time.isoformat() if upload.time else None, upload.late
    lms, lms_id = upload.lms, sender.lms_id if sender else person.lms_id
    if upload.lms == "folder" and old.lms not in (None, "folder"):
        # Work that staff hand over by folder stays that of the student whom the LMS knows.
        lms, lms_id = old.lms or lms, old.lms_id
        if not time and old.status in ("ambiguous", "refused"):
            time, late = old.submitted_at, old.marked_late
    mark = ascii([outcome.content, outcome.status, upload.files, upload.time, work.problems])
    return Entry(
        student=person.id,
        status=outcome.status,
        name=person.name or (sender and sender.name) or old.name,
        email=person.email or (sender and sender.email) or old.email,
        group=person.group or (upload.files[0] if len(owners) > 1 else ""),
        lms=lms,
        lms_id=lms_id,
        uploaded_by="" if sender else min((other.id for other in owners if owners[other]), default=""),
        files=upload.files,
        submitted_at=time,
        marked_late=late,
        repairs=list(map(printable, work.repairs)),
        problems=list(map(printable, work.problems)),
        digest=hashlib.sha256(mark.encode()).hexdigest()[:32],
    )


def _reason_to_keep(old: Entry, new: Entry, store: Store) -> str | None:
    """Why an upload does not replace what is there, if so. The same upload again needs no words."""
    if old.status == "collected" and not store.submission(old.student).exists():
        return None
    if new.digest == old.digest:
        return ""
    if new.digest in old.seen:
        return f"{new.files[0]} was replaced by a later collection."
    same_sender = (old.lms, old.lms_id) == (new.lms, new.lms_id) and new.lms != "folder"
    earlier, later = parse_time(old.submitted_at or ""), parse_time(new.submitted_at or "")
    if same_sender and earlier and later and later < earlier:
        return f"{new.files[0]} is older than the upload that was collected."
    return None


def _file(old: Entry, new: Entry, outcome: Outcome, store: Store) -> Entry:
    before = store.listing(new.student)
    if new.status == "collected":
        time = parse_time(new.submitted_at or "")
        files = outcome.work.files | ({"timestamp.txt": nbgrader_timestamp(time)} if time else {})
        if place := store.put(new.student, files):
            new.repairs.append(f"It replaces other work, which is now in {place}.")
    elif before:
        new.problems.append("The work that was collected before is still in submitted/.")
        if new.status == "missing":
            new = replace(new, status="collected", submitted_at=old.submitted_at, marked_late=old.marked_late)
    return replace(new, seen=[digest for digest in (*old.seen, old.digest) if digest not in ("", new.digest)])


def printable(text: str) -> str:
    """A file's name can hold a terminal's control codes, or bytes that are no text."""
    return "".join(character if character.isprintable() else "?" for character in text[:1000])
