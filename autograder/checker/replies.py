"""Reads what a worker wrote. Checked code could have written any of it, so every field is verified."""

from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import numpy as np

from . import wire
from .job import Run


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    function: str

    @property
    def at_top_level(self) -> bool:
        return self.function in ("", "<module>")  # a syntax error has no function


@dataclass(frozen=True)
class Raised:
    type: str
    text: str = ""
    places: list[Place] = field(default_factory=list)

    @property
    def while_loading(self) -> bool:
        """Whether a module or function could not be loaded, whatever the inputs."""
        missing = self.type in ("ModuleNotFoundError", "ImportError") or self.text.startswith("module '")
        return missing or any(place.at_top_level for place in self.places)

    @property
    def ended_run(self) -> bool:
        return self.type in UNFINISHED.values()


@dataclass(frozen=True)
class Reply:
    """One case. An output that is no array is given as the name of its type."""

    outputs: dict[str, np.ndarray | str] = field(default_factory=dict)
    raised: Raised | None = None
    changed: list[str] = field(default_factory=list)
    accidents: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    peak: int | None = None
    extra_lines: int | None = None

    @property
    def cut_short(self) -> bool:
        """Whether something could not be loaded, or the process ended."""
        return bool(self.raised and (self.raised.while_loading or self.raised.ended_run))


# How a case is reported when its process ended first.
UNFINISHED = {
    "exited": "Exited",
    "crashed": "Crashed",
    "cpu": "OutOfTime",
    "wall": "Stalled",
    "output": "TooMuch",
}


def read_replies(run: Run, count: int) -> list[Reply]:
    """Exactly `count` replies."""
    replies: list[Reply] = []
    reason = UNFINISHED[run.ending]
    try:
        for data in wire.frames(BytesIO(run.data).read):
            replies.append(reply := verified(data))
            if reply.raised and reply.raised.type == "OutOfTime":
                reason = "OutOfTime"
            if len(replies) == count:
                break
    except (TypeError, ValueError, LookupError, AttributeError):
        reason = "Crashed"
    return replies + [Reply(raised=Raised(reason))] * (count - len(replies))


def verified(data: Any) -> Reply:
    if "raised" in data:
        raised = data["raised"]
        places = [
            Place(of(str, file), of(int, line), of(str, name)) for file, line, name in raised["places"][:20]
        ]
        return Reply(
            raised=Raised(of(str, raised["type"])[:80], of(str, raised["text"])[:600], places),
            used=texts(data.get("used", [])),
        )
    return Reply(
        outputs={of(str, name): of(np.ndarray | str, value) for name, value in data["outputs"].items()},
        changed=texts(data["changed"]),
        accidents=texts(data["accidents"]),
        used=texts(data["used"]),
        peak=of(int | None, data.get("peak")),
        extra_lines=of(int | None, data.get("extra_lines")),
    )


def texts(values: Any) -> list[str]:
    return [of(str, value) for value in values]


def of(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"not {kind}")
    return value
