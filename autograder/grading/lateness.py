"""When work was handed in, and what being late costs."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.course.settings import Settings


@dataclass(frozen=True)
class Arrival:
    time: datetime | None
    extension: timedelta = timedelta()  # granted in formgrader


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None
    days: int = 0  # days begun since the deadline
    free_days_used: int = 0
    free_days_left: int = 0
    forfeit: float = 0.0  # the share of the earned points that is lost


def read_timestamp(folder: Path) -> datetime | None:
    """Return the time in nbgrader's `timestamp.txt`, None if there is none, or raise ValueError."""
    path = folder / "timestamp.txt"
    if not path.is_file() or path.is_symlink():
        return None
    with path.open(encoding="utf-8-sig") as file:
        text = file.read(200).strip()
    if not text:
        return None
    stamp, zone = re.fullmatch(r"(?s)(.*?)(?: ([A-Za-z][\w/+-]*))?", text).groups()  # type: ignore[union-attr]
    try:
        time = datetime.fromisoformat(re.sub(r" (?=[+-])", "", stamp))
        return (time if time.tzinfo else time.replace(tzinfo=ZoneInfo(zone) if zone else UTC)).astimezone(UTC)
    except (KeyError, OSError, OverflowError) as error:
        raise ValueError(text) from error


def lateness(settings: Settings, assignment: str, student: str, arrivals: Mapping[str, Arrival]) -> Lateness:
    """Judge one submission. `arrivals` has the student's others too: earlier ones spend free days first."""
    late = settings.late
    left = late.free_days + late.extra_days.get(student, 0)
    for usual, name in sorted((due, name) for name in arrivals if (due := settings.due(name))):
        due = max(settings.due(name, student) or usual, usual + arrivals[name].extension)
        days = _days_late(settings, due, arrivals[name].time)
        too_late = late.max_days is not None and days > late.max_days
        used = 0 if too_late else min(days, left)
        left -= used
        if name == assignment:
            forfeit = 1.0 if too_late else min(1.0, (days - used) * late.percent_per_day / 100)
            return Lateness(due.astimezone(settings.timezone or UTC), days, used, left, forfeit)
    return Lateness(free_days_left=left)


def _days_late(settings: Settings, due: datetime, time: datetime | None) -> int:
    deadline = due + timedelta(minutes=settings.late.grace_minutes)
    if time is None or time <= deadline:
        return 0
    # Times in one zone subtract by the wall clock, so the day on which the clocks change counts as one.
    zone = settings.timezone or UTC
    return max(1, math.ceil((time.astimezone(zone) - deadline.astimezone(zone)) / timedelta(days=1)))
