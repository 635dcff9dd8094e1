"""What a worker is asked to do, and what it sends back. Neither holds an answer."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

LIBRARY = "cs231n_lib"
Sources = dict[str, bytes]  # the files of a package by relative path, such as "layers/affine.py"
Address = list[Any]  # a function of the harness: its module, its name, and arguments bound in front


@dataclass(frozen=True)
class Limits:
    """For each exercise."""

    cpu_seconds: float = 5
    wall_seconds: float = 30
    memory_mb: int = 1024
    output_mb: int = 16


@dataclass(frozen=True)
class Task:
    """One exercise."""

    id: str
    calls: list[bytes]  # for each case, encoded: the driver, its inputs, and what to measure
    forward: str | None = None  # id of the forward pass whose cache it reads
    barred: list[str] = field(default_factory=list)
    watched: list[str] = field(default_factory=list)  # ids of the exercises whose use is reported
    overlay: Sources = field(default_factory=dict)  # files that replace the job's
    drivers: list[str] = field(default_factory=list)  # modules of the harness to import ahead


@dataclass(frozen=True)
class Job:
    """Exercises to run on one library."""

    sources: Sources
    harness: Sources
    targets: dict[str, str]  # id -> "module:name"
    tasks: list[Task]
    limits: Limits
    # Scoring a saved model needs the library's own folder, for its data, and every installed package.
    folder: str | None = None
    environment: dict[str, str] = field(default_factory=dict)
    aliases: list[str] = field(default_factory=list)  # other names under which the library imports itself
    together: bool = False  # whether the tasks share one process and one run, or have one each

    @property
    def parts(self) -> list["Job"]:
        """What each process is to do."""
        return [self] if self.together else [replace(self, tasks=[task]) for task in self.tasks]

    def pack(self) -> dict[str, Any]:
        return {**vars(self), "tasks": [vars(task) for task in self.tasks], "limits": vars(self.limits)}

    @classmethod
    def unpack(cls, data: dict[str, Any]) -> "Job":
        tasks = [Task(**task) for task in data["tasks"]]
        return cls(**{**data, "tasks": tasks, "limits": Limits(**data["limits"])})


# "unstarted": the process failed before it ran any checked code, which is never the student's fault.
Ending = Literal["exited", "crashed", "cpu", "wall", "output", "unstarted"]


@dataclass(frozen=True)
class Run:
    """How a task's process ended, and the bytes that it wrote. Nothing in them can be trusted."""

    ending: Ending
    data: bytes
