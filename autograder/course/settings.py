"""`course.toml`: the data, the limits on submitted code, and the grading policy."""

import re
import tomllib
from datetime import UTC, date, datetime, time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from autograder.checker.errors import UserError

MAX_BYTES = 2_000_000


def _moment(value: Any) -> datetime:
    """Accept a TOML date and time, or the same in quotes. A date alone means the end of that day."""
    if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d", text := value.strip()):
        value = datetime.fromisoformat(text) if len(text) > 10 else date.fromisoformat(text)
    if not isinstance(value, date) or not 1970 < value.year < 3000:
        raise ValueError("should be a date and time such as 2030-04-16T23:59:59")
    return value if isinstance(value, datetime) else datetime.combine(value, time.max)


def _zone(name: Any) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        raise ValueError('should name a time zone, such as "America/Los_Angeles" or "UTC"') from None


def _dotted(table: Any) -> Any:
    """Rejoin ids such as `Class.method`, which TOML reads as nested tables when they have no quotes."""
    if not isinstance(table, dict):
        return table
    flat = {}
    for key, value in table.items():
        nested = isinstance(value, dict)
        entries = {f"{key}.{rest}": leaf for rest, leaf in _dotted(value).items()} if nested else {key: value}
        for name, leaf in entries.items():
            if name in flat:
                raise ValueError(f"has {name} twice")
            flat[name] = leaf
    return flat


Moment = Annotated[datetime, BeforeValidator(_moment)]
Days = Annotated[int, Field(ge=0)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                close = get_close_matches(key.lower(), cls.model_fields, n=1)
                advice = f"did you mean {close[0]}?" if close else f"it takes {', '.join(cls.model_fields)}"
                raise ValueError(f"has the unknown key {key!r}: {advice}")
        return table


class Limits(_Table):
    """What submitted code may use for one exercise."""

    cpu_seconds: int = Field(default=10, ge=1, le=3600)
    wall_seconds: int = Field(default=30, ge=1, le=36_000)
    memory_mb: int = Field(default=1024, ge=64, le=1_000_000)
    output_mb: int = Field(default=16, ge=1, le=1024)


class LatePolicy(_Table):
    percent_per_day: float = Field(default=0, ge=0, le=100)
    grace_minutes: int = Field(default=0, ge=0, le=1440)
    max_days: Days | None = None
    free_days: Days = 0
    extra_days: Annotated[dict[str, Days], BeforeValidator(_dotted)] = {}

    @model_validator(mode="after")
    def _refuse_fractions(self) -> Self:
        if 0 < self.percent_per_day < 1:
            raise ValueError("has a percent_per_day below 1: write 25, not 0.25, for a quarter")
        return self


class AssignmentPolicy(_Table):
    due: Moment | None = None
    extensions: Annotated[dict[str, Moment], BeforeValidator(_dotted)] = {}
    points: Annotated[dict[str, Annotated[float, Field(ge=0, le=10_000)]], BeforeValidator(_dotted)] = {}
    leave_out: list[str] = []


class Settings(_Table):
    format: Literal[1]
    data: Literal["real", "shapes"]
    timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] | None = None
    limits: Limits = Limits()
    late: LatePolicy = LatePolicy()
    assignments: dict[str, AssignmentPolicy] = {}

    def policy(self, assignment: str) -> AssignmentPolicy:
        return self.assignments.get(assignment) or AssignmentPolicy()

    def due(self, assignment: str, student: str | None = None) -> datetime | None:
        """Return the deadline in UTC: the student's own, if they have an extension."""
        policy = self.policy(assignment)
        moment = policy.extensions.get(student or "", policy.due)
        if moment is None:
            return None
        if moment.tzinfo:
            return moment.astimezone(UTC)
        # When the clocks change, a local time has two readings. Students get the later one.
        return max(moment.replace(tzinfo=self.timezone, fold=fold).astimezone(UTC) for fold in (0, 1))

    @model_validator(mode="after")
    def _check_deadlines(self) -> Self:
        for name, policy in self.assignments.items():
            extensions = {f"extensions.{student}": moment for student, moment in policy.extensions.items()}
            for key, moment in {"due": policy.due, **extensions}.items():
                if moment and not moment.tzinfo and not self.timezone:
                    raise ValueError(
                        f"gives no time zone for assignments.{name}.{key}: "
                        "set timezone at the top, or add an offset such as -07:00"
                    )
            due = self.due(name)
            for student in policy.extensions:
                if due is None:
                    raise ValueError(f"has assignments.{name}.extensions but no assignments.{name}.due")
                if (self.due(name, student) or due) < due:
                    raise ValueError(f"has assignments.{name}.extensions.{student} before the due date")
        return self


def load(path: Path) -> Settings:
    """Read `course.toml`, or raise a UserError that names the key at fault."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than {MAX_BYTES // 10**6} MB, too large for course settings.")
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {error}.") from None
    if isinstance(version := table.get("format"), int) and version > 1:
        raise UserError(f"{path} has format = {version}, and this version reads format 1. Upgrade cs231n.")
    try:
        return Settings.model_validate(table)
    except ValidationError as error:
        raise UserError(f"In {path}, " + "; ".join(map(_describe, error.errors()[:5]))) from None


def _describe(error: Any) -> str:
    key = ".".join(map(str, error["loc"])) or "the file"
    if error["type"] == "missing":
        return f"{key} is missing"
    if error["type"] in ("model_type", "dict_type"):
        return f"{key} should be a table, headed [{key}]"
    if error["type"] == "value_error":
        reason = str(error["ctx"]["error"])
        return f"{key} {reason}" if re.match("should|has|gives", reason) else f"{key}: {reason}"
    return f"{key} {error['msg'].removeprefix('Input ')}, not {error['input']!r:.60}"


def default_text(data: str) -> str:
    """Return the `course.toml` of a new course."""
    limits = Limits()
    return f"""\
# Course settings. After a change, `cs231n grade` redoes what it affects and lists who moved.
format = 1

# "real" (CIFAR-10 and Flickr8k) or "shapes" (built in). Each release records the choice.
data = "{data}"

# The zone of every date below that has no offset of its own.
# timezone = "America/Los_Angeles"

# What submitted code may use for one exercise.
[limits]
cpu_seconds = {limits.cpu_seconds}
wall_seconds = {limits.wall_seconds}
memory_mb = {limits.memory_mb}
output_mb = {limits.output_mb}

# Work is late only if its assignment has a due date and its submission time is known.
[late]
percent_per_day = 0  # of the points earned, written answers included, for each day begun
grace_minutes = 0    # added to every deadline
free_days = 0        # late days that each student has for the whole course, spent in order of due date
# max_days = 3       # work that is later than this earns nothing

# [late.extra_days]
# student01 = 2

# [assignments.assignment1]
# due = 2030-04-16T23:59:59
# leave_out = ["knn-q2"]  # exercises, questions or whole notebooks that do not count

# [assignments.assignment1.points]
# "KNearestNeighbor.predict_labels" = 4

# [assignments.assignment1.extensions]
# student02 = 2030-04-19T23:59:59
"""
