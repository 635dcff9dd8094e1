"""Scores a saved model: at home on validation data, in grading on test data."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .engine import grader_error
from .exceptions import Listing, explain
from .job import Job, Limits, Sources, Task
from .replies import Raised, read_replies
from .result import ExerciseResult, Status
from .runner import Runner
from .suite import Spec, StoredCase
from .verdicts import sentence

LIMITS = Limits(cpu_seconds=180, wall_seconds=900, memory_mb=4096)
SPLIT_NAMES = {"val": "validation", "test": "test"}


def model_file(spec: Spec) -> str:
    assert spec.model is not None
    return f"models/{spec.model['name']}.npz"


def not_saved(spec: Spec) -> ExerciseResult:
    message = f"There is no {model_file(spec)}. The notebook {spec.notebook} trains and saves it."
    return ExerciseResult(spec.id, "not_attempted", 0.0, spec.points, message)


@dataclass(frozen=True)
class Evaluator:
    """Runs a model through the forward passes of a library."""

    listing: Listing
    harness: Sources
    folder: Path
    data: str
    runner: Runner

    def measure(self, spec: Spec, path: Path, split: str) -> float | Raised:
        assert spec.model is not None
        inputs = {"path": str(path), "split": split} | {key: spec.model[key] for key in ("kinds", "features")}
        task = Task(spec.id, [StoredCase(inputs, ["saved_models", "score", [], {}]).call])
        environment = {"CS231N_DATASET": self.data}
        (run,) = self.runner.run(
            Job(self.listing.sources, self.harness, {}, [task], LIMITS, str(self.folder), environment)
        )
        if run.ending == "unstarted":
            return Raised("Unstarted", run.data.decode(errors="replace"))
        (reply,) = read_replies(run, 1)
        return reply.raised or float(np.nan_to_num(reply.outputs["value"]))

    def result(
        self, spec: Spec, measured: float | Raised, split: str, targets: dict[str, str]
    ) -> ExerciseResult:
        assert spec.model is not None
        if isinstance(measured, Raised):
            if measured.type == "Unstarted":
                return grader_error(spec, measured.text)
            if measured.type == "BadModel":
                return ExerciseResult(spec.id, "failed", 0.0, spec.points, measured.text)
            if measured.type == "DataError":
                return grader_error(spec, " ".join(measured.text.split()))
            fault = explain(
                measured, self.listing, LIMITS, {target.partition(":")[2] for target in targets.values()}
            )
            message = sentence(
                f"While running the model, {fault.problem}" + f": {fault.detail}" * bool(fault.detail)
            )
            return ExerciseResult(
                spec.id, "error", 0.0, spec.points, message, stalled=measured.type == "Stalled"
            )
        low, high = spec.model["thresholds"][self.data]
        share = min(1.0, max(0.0, round((measured - low) / (high - low), 9)))
        message = (
            f"Its {spec.model['metric']} on {SPLIT_NAMES[split]} data is {measured:.1%}. "
            f"Points start at {low:.1%} and are full from {high:.1%}."
        ) + " Grading measures it on test data, so leave some room." * (split == "val")
        status: Status = "passed" if share == 1 else "failed"
        return ExerciseResult(spec.id, status, round(spec.points * share, 4), spec.points, message)
