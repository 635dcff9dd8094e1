"""One attempt, as found in a download."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.intake.archives import Member
from autograder.intake.record import Lms


@dataclass(frozen=True)
class Sender:
    """A student as the LMS names them."""

    lms_id: str
    name: str = ""
    email: str = ""


@dataclass(frozen=True)
class Upload:
    lms: Lms
    senders: tuple[Sender, ...]  # Gradescope lists every member of a group
    files: list[str]  # its entries at the top of the download
    members: list[Member]  # without what the LMS added to their names
    attempt: str = ""  # sorts by time; empty where the order of attempts is unknown
    time: datetime | None = None
    late: bool = False
    problems: list[str] = field(default_factory=list)
