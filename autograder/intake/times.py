"""When work was handed in. A time that cannot be placed in a zone is unknown, and so is never late."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo

# Hours from UTC. CST, IST and BST are left out because each names several zones.
OFFSETS = {"UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
OFFSETS |= {"CET": 1, "CEST": 2, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "HKT": 8, "SGT": 8, "JST": 9}


def parse_time(text: str) -> datetime | None:
    """Read ISO 8601 with an offset, or nbgrader's "2030-04-16 23:59:59.000000 UTC"."""
    try:
        moment = datetime.fromisoformat(
            re.sub(r" ?(UTC|Z)$| (?=[+-])", lambda m: "Z" if m[1] else "", text.strip())
        )
        return moment.astimezone(UTC) if moment.tzinfo else None
    except (ValueError, OverflowError):
        return None


def blackboard_time(stamp: str, receipt: str, course_zone: tzinfo | None) -> datetime | None:
    """The stamp is local time. Its zone ends the receipt's date, or else is taken to be the course's."""
    named = re.search(r"^Date Submitted: .* ([A-Z]{3,4})\s*$", receipt, re.MULTILINE)
    try:
        local = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        readings = [local.replace(tzinfo=course_zone, fold=fold) for fold in (0, 1) if course_zone]
        if named:
            readings = [reading for reading in readings if reading.tzname() == named[1]]
            if named[1] in OFFSETS:
                readings.append(local.replace(tzinfo=timezone(timedelta(hours=OFFSETS[named[1]]))))
        return readings[0].astimezone(UTC) if readings else None
    except (ValueError, OverflowError):
        return None


def nbgrader_timestamp(moment: datetime) -> bytes:
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f UTC").encode()
