"""What a download says about who sent an upload and when, beyond its file's name."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import Any

import yaml

from autograder.checker.errors import UserError
from autograder.intake.archives import MB, Member, Reader, Refused
from autograder.intake.times import blackboard_time, parse_time
from autograder.intake.upload import Sender, Upload

GRADESCOPE = "submission_metadata.yml"


def gradescope(
    uploads: list[Upload], metadata: list[Member] | None, reader: Reader, path: Path
) -> list[Upload]:
    if not metadata:
        raise UserError(
            f"{path} has no {GRADESCOPE}, which says whose each folder is. Collect the whole export, "
            "or give --lms folder."
        )
    try:
        # The base loader builds only text, lists and dicts, so an id such as 00123 stays as it was written.
        table = yaml.load(reader.read(metadata[0], 256 * MB), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return [_described(upload, table.get(upload.files[0]) or {}) for upload in uploads]
    except (yaml.YAMLError, AttributeError, TypeError):
        raise UserError(f"{GRADESCOPE} in {path} is damaged. Export the submissions again.") from None


def _described(upload: Upload, details: dict[str, Any]) -> Upload:
    senders = []
    for person in _field(details, "submitters") or []:
        sid, name, email = (str(_field(person, key)) for key in ("sid", "name", "email"))
        if sid or email:
            senders.append(Sender(sid or email, name, email))
    time = parse_time(str(_field(details, "created_at")))
    if time is None:
        return replace(
            upload, senders=tuple(senders), problems=["Gradescope gives no time, so it is not late."]
        )
    return replace(upload, senders=tuple(senders), time=time, attempt=time.isoformat())


def _field(table: dict[str, Any], key: str) -> Any:
    value = table.get(f":{key}", "")
    return "" if value in ("null", "~") else value


def blackboard(uploads: list[Upload], reader: Reader, zone: tzinfo | None) -> list[Upload]:
    """File names join the title and the user name with "_", which both may hold. Receipts part them."""
    texts = [_receipt(upload, reader) for upload in uploads]
    known = {}
    for upload, text in zip(uploads, texts, strict=True):
        prefix, match = upload.senders[0].lms_id, re.match(r"Name: (.*) \((.+)\)\s*$", text, re.MULTILINE)
        if match and prefix.endswith(f"_{match[2]}"):
            known[prefix] = Sender(match[2], match[1])
    titles = {prefix.removesuffix(sender.lms_id) for prefix, sender in known.items()}

    described = []
    for upload, text in zip(uploads, texts, strict=True):
        prefix = upload.senders[0].lms_id
        # With no receipt at all, the title is what every name starts with.
        shared = titles or {
            os.path.commonprefix([each.senders[0].lms_id for each in uploads]).rpartition("_")[0] + "_"
        }
        title = max((title for title in shared if prefix.startswith(title)), key=len, default="")
        time = blackboard_time(upload.attempt, text, zone)
        advice = "The zone of Blackboard's time is unknown, so it is not late. Set timezone in course.toml."
        sender = known.get(prefix, Sender(prefix.removeprefix(title)))
        described.append(replace(upload, senders=(sender,), time=time, problems=[] if time else [advice]))
    return described


def _receipt(upload: Upload, reader: Reader) -> str:
    """Return the lines that Blackboard wrote, which end where the student's own text starts."""
    name = f"{upload.senders[0].lms_id}_attempt_{upload.attempt}.txt"
    text = _small_text(upload, name, reader) if name in upload.files else ""
    return text.partition("Submission Field:")[0]


def exchange(upload: Upload, inbound: Path) -> Upload:
    """Anyone may write to an exchange under any name, so the name is compared with the folder's owner."""
    student, problems = upload.senders[0].lms_id, []
    for folder in (inbound / upload.files[0], inbound / "inbound" / upload.files[0]):
        with suppress(OSError, KeyError, NotImplementedError):
            if folder.stat().st_uid != inbound.stat().st_uid and (owner := folder.owner()) != student:
                problems.append(f"It was handed in as {student} by the user {owner}. Check whose work it is.")
    return replace(upload, time=parse_time(upload.attempt), problems=problems)


def stamped_folder(upload: Upload, reader: Reader, assignment: str) -> Upload:
    """Staff give a time with STUDENT/ASSIGNMENT/timestamp.txt. One inside an archive is never read."""
    text = _small_text(upload, f"{assignment}/timestamp.txt", reader)
    time = parse_time(text)
    advice = "timestamp.txt was not understood. Write it as 2030-04-16 23:59:59 UTC, or with an offset."
    return replace(upload, time=time, problems=[advice] if text and not time else [])


def _small_text(upload: Upload, path: str, reader: Reader) -> str:
    for member in upload.members:
        if member.path == path:
            with suppress(Refused):
                return reader.read(member, MB).decode("utf-8-sig", errors="replace")
    return ""
