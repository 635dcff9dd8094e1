"""Decides whose an upload is. Where it could be either of two students', it is nobody's."""

import re
from collections import defaultdict
from collections.abc import Iterable

from autograder.intake.record import Entry, Lms
from autograder.intake.roster import Person, squash
from autograder.intake.upload import Sender, Upload

NUMBERED: tuple[Lms, ...] = (
    "canvas",
    "moodle",
)  # their ids are their own, and may equal another's student id


class Unmatched(Exception):
    """The message completes a sentence about the upload."""


class Directory:
    """The roster, indexed. Without one, the students are whoever uploaded."""

    def __init__(self, roster: list[Person], known: Iterable[Entry]) -> None:
        self.roster = roster
        self.known = {(entry.lms, entry.lms_id): entry.student for entry in known if entry.lms_id}
        self.spellings = {student.casefold(): student for student in self.known.values()}
        self.index: dict[tuple[str, str], set[Person]] = defaultdict(set)
        for person in roster:
            keys = [(field, getattr(person, field).casefold()) for field in ("id", "lms_id", "email")]
            keys += [("group", squash(person.group)), *(("name", name) for name in _orders(person.name))]
            for key in keys:
                if key[1]:
                    self.index[key].add(person)

    def owners(self, upload: Upload) -> dict[Person, Sender | None]:
        """Return the students who share the upload, each with their name in the LMS if they sent it."""
        if not self.roster:
            return {self._newcomer(upload, sender): sender for sender in upload.senders}
        owners: dict[Person, Sender | None] = {}
        for sender in upload.senders:
            try:
                found = self._find(upload.lms, sender)
            except Unmatched:
                if len(upload.senders) == 1:
                    raise
                continue  # one member who left the course does not cost the others their work
            owners |= dict.fromkeys(found, sender if len(found) == 1 else None)
        if not owners:
            raise Unmatched("is from nobody on the roster")
        for person in list(owners):
            owners = dict.fromkeys(self.index["group", squash(person.group)]) | owners
        return owners

    def _find(self, lms: Lms, sender: Sender) -> set[Person]:
        key, name = sender.lms_id.casefold(), squash(sender.lms_id if lms == "folder" else sender.name)
        group, named = self.index["group", name], self.index["name", name]
        if group and lms == "moodle":  # the number is then the group's
            return group
        fields = ("lms_id",) if lms in NUMBERED else ("id", "lms_id", "email")
        exact = set().union(
            *(self.index[field, key] for field in fields), self.index["email", sender.email.casefold()]
        )
        if lms != "gradescope" and lms not in NUMBERED:
            exact = self.index["id", key] or exact
        if exact and named and not exact & named and lms != "folder":
            raise Unmatched(f"has the id of {_ids(exact)} but the name of {_ids(named)}")
        if not exact and group:
            return group
        # A student with another id in this LMS is a namesake. Moodle's ids change with the assignment.
        found = exact or {person for person in named if not person.lms_id or lms in ("moodle", "folder")}
        if len(found) > 1:
            raise Unmatched(f"could be from {_ids(found)}. Give the right one the lms_id {sender.lms_id}")
        if not found:
            raise Unmatched(f"is from nobody on the roster. Give its student the lms_id {sender.lms_id}")
        return found

    def _newcomer(self, upload: Upload, sender: Sender) -> Person:
        label = f"{sender.name[:40]}_{sender.lms_id}".lower() if upload.lms in NUMBERED else sender.lms_id
        student = re.sub(r"[^\w.@-]+", "_", label)[:60].strip("_.@-") or "unnamed"
        # Two folders that differ only in case would be one on macOS and Windows.
        student = self.known.get((upload.lms, sender.lms_id)) or self.spellings.setdefault(
            student.casefold(), student
        )
        return Person(student)


def _orders(name: str) -> set[str]:
    """Canvas puts the family name first and Moodle last, and a roster does not say where it starts."""
    words = re.split(r"[\s,]+", name)[:8]
    return {squash("".join(words[start:] + words[:start])) for start in range(len(words))}


def _ids(people: set[Person]) -> str:
    return " or ".join(sorted(person.id for person in people))
