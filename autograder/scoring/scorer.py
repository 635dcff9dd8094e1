"""Scores submissions one after another, with one worker for their code and one for their models."""

import math
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from autograder.checker.engine import Engine, grader_error
from autograder.checker.exceptions import Listing
from autograder.checker.job import LIBRARY
from autograder.checker.models import Evaluator, not_saved
from autograder.checker.mounting import module_path
from autograder.checker.replies import Raised
from autograder.checker.result import ExerciseResult, Result
from autograder.checker.runner import local_runner
from autograder.checker.suite import Spec, Suite
from autograder.release.checks import write_files
from autograder.sandbox import confined_runner

from .kit import Kit, Submission
from .substitution import second_run

VALIDATION_SIZE, TEST_SIZE = 1000, 2000


class Scorer:
    def __init__(self, kit: Kit, sandbox: bool) -> None:
        self.kit = kit
        self.suite = Suite(kit.harness, kit.references)
        for id, points in kit.points.items():
            self.suite.specs[id] = replace(self.suite.specs[id], points=points)
        self.runner = confined_runner() if sandbox else local_runner()
        self.scratch = tempfile.TemporaryDirectory(prefix="cs231n-models-")
        write_files(Path(self.scratch.name), kit.resources)
        # Models are data, and only the reference library runs on them.
        self.evaluator = Evaluator(
            Listing(kit.solved), kit.harness, Path(self.scratch.name), kit.data, local_runner()
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.runner.close()
        self.evaluator.runner.close()
        self.scratch.cleanup()

    def score(self, submission: Submission) -> Result:
        kit = self.kit
        listing = Listing(kit.starter | submission.library | kit.given, frozenset(kit.given))
        engine = Engine(self.suite, listing, self.runner, kit.limits, hidden=True)
        engine.check([id for id in kit.points if id not in kit.models])
        specs = [self.suite.specs[id] for id in kit.points]
        return Result(
            [self.model(s, submission) if s.model else self.code(s, engine, submission) for s in specs]
        )

    def code(self, spec: Spec, engine: Engine, submission: Submission) -> ExerciseResult:
        path = module_path(self.kit.starter, spec.target.partition(":")[0])
        if path not in submission.library:
            reason = submission.refused.get(f"{LIBRARY}/{path}", "it is not in the submission")
            message = f"{LIBRARY}/{path} was not graded: {reason}."
            return ExerciseResult(spec.id, "not_attempted", 0.0, spec.points, message, flags=[message])
        broken, again = second_run(engine, self.kit.solved, spec)
        if not broken:
            return engine.advised(spec.id)
        first, second = engine.done[spec.id].result, again.result
        if second.status == "grader_error":
            return second
        if second.status == "not_attempted":
            return engine.advised(spec.id)
        # That run held reference code, so only its verdict is passed on: no shape, line or warning.
        note = f"Graded again with the reference in place of your {', '.join(broken)}"
        if second.status == "passed":
            return ExerciseResult(spec.id, "passed", second.score, spec.points, f"{note}, it passes.")
        if second.score < first.score:
            return replace(engine.advised(spec.id), stalled=first.stalled or second.stalled)
        passing = sum(not verdict.faults for verdict in again.verdicts)
        message = f"{note}, {passing} of {len(again.verdicts)} cases pass.\nWith your own code throughout:\n"
        return replace(second, message=message + first.message, warnings=first.warnings)

    def model(self, spec: Spec, submission: Submission) -> ExerciseResult:
        name = self.kit.models[spec.id]
        if name in submission.refused:
            message = f"{name} was not graded: {submission.refused[name]}."
            return ExerciseResult(spec.id, "failed", 0.0, spec.points, message, flags=[message])
        if spec.id not in submission.models:
            return not_saved(spec)
        write_files(self.evaluator.folder, {name: submission.models[spec.id]})
        test = self.evaluator.measure(spec, self.evaluator.folder / name, "test")
        result = self.evaluator.result(spec, test, "test", self.suite.targets)
        if isinstance(test, Raised):
            if result.status != "error":
                return result
            if test.type in ("OutOfTime", "MemoryError"):  # a model can cause these, and so can the machine
                return replace(result, flags=[f"{name} earned nothing. {result.message}"])
            return replace(grader_error(spec, result.message), stalled=result.stalled)
        if result.score:
            # Most models are cleared by a fifth of the validation data, which saves a third of their time.
            glance = self.evaluator.measure(spec, self.evaluator.folder / name, "glance")
            if not isinstance(glance, Raised) and not suspicious(test, glance, errors=2):
                return result
            validation = self.evaluator.measure(spec, self.evaluator.folder / name, "val")
            if not isinstance(validation, Raised) and suspicious(test, validation):
                flag = f"{name} scores {test:.1%} on test data but {validation:.1%} on validation data."
                return replace(result, flags=[f"{flag} It may have been trained on the test set."])
        return result


def suspicious(test: float, validation: float, errors: float = 4) -> bool:
    """Whether the test score is more than that many standard errors above the validation score."""
    mean = (test + validation) / 2
    return test - validation > errors * math.sqrt(mean * (1 - mean) * (1 / VALIDATION_SIZE + 1 / TEST_SIZE))
