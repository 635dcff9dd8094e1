"""Checks a library against a suite. Notebooks, the command line and grading all come through here."""

import traceback
from dataclasses import dataclass, field, replace
from functools import cached_property

from .assess import assess, first_failure
from .consistency import remark
from .exceptions import Listing
from .job import Job, Limits, Run, Sources, Task
from .mounting import Harness
from .result import ExerciseResult
from .runner import Runner
from .suite import Spec, Suite, task_for
from .together import limits_together, run_together
from .verdicts import Bench, Verdict


@dataclass(frozen=True)
class Checked:
    result: ExerciseResult
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def wrong(self) -> bool:
        return self.result.status in ("failed", "error", "not_attempted")


@dataclass
class Engine:
    """Checks one library, and remembers the outcomes."""

    suite: Suite
    listing: Listing
    runner: Runner
    limits: Limits = field(default_factory=Limits)
    hidden: bool = False  # whether messages must withhold what the checked code produced
    targets: dict[str, str] | None = None  # where the exercises are, in a library laid out differently
    aliases: list[str] = field(default_factory=list)
    done: dict[str, Checked] = field(default_factory=dict)

    @cached_property
    def bench(self) -> Bench:
        targets = self.suite.targets if self.targets is None else self.targets
        return Bench(Harness(self.suite.harness), self.listing, self.limits, targets)

    def run(self, tasks: list[Task], together: bool = False) -> list[Run]:
        limits = limits_together(self.limits) if together else self.limits
        job = Job(self.listing.sources, self.suite.harness, self.bench.targets, tasks, limits)
        return self.runner.run(replace(job, aliases=self.aliases, together=together))

    def attempt(self, attempts: list[tuple[Spec, Sources]]) -> list[Checked]:
        """Check each exercise with some files of the library replaced."""
        tasks = [task_for(spec, self.suite.reference(spec.id).cases, overlay) for spec, overlay in attempts]
        return [self.judge(spec, run) for (spec, _), run in zip(attempts, self.run(tasks), strict=True)]

    def judge(self, spec: Spec, run: Run) -> Checked:
        if run.ending == "unstarted":
            return Checked(grader_error(spec, run.data.decode(errors="replace")))
        reference = self.suite.reference(spec.id)
        try:
            verdicts = self.bench.verdicts(spec, reference.cases, run)
            return Checked(assess(spec, verdicts, reference.mistakes, self.hidden), verdicts)
        except Exception as error:  # a faulty judge must not cost the student anything, nor stop the others
            kind = type(error).__name__
            return Checked(
                grader_error(spec, f"{kind} in a judge" if self.hidden else traceback.format_exc())
            )

    def check(self, ids: list[str]) -> list[Checked]:
        fresh = [self.suite.spec(id) for id in dict.fromkeys(ids) if id not in self.done]
        tasks = [task_for(spec, self.suite.reference(spec.id).cases) for spec in fresh]
        for id, run in run_together(tasks, lambda tasks: self.run(tasks, together=True)[0]):
            checked = self.judge(self.suite.specs[id], run)
            status, known = checked.result.status, checked.result.mistake
            # No neighbour can be to blame for these.
            if status in ("passed", "not_attempted") or (status == "failed" and known):
                self.done[id] = checked
        fresh = [spec for spec in fresh if spec.id not in self.done]
        for spec, checked in zip(fresh, self.attempt([(spec, {}) for spec in fresh]), strict=True):
            self.done[spec.id] = checked
        return [self.done[id] for id in ids]

    def blockers(self, id: str, checked: Checked | None = None) -> list[str]:
        """The failing exercises that `id` relied on in its failing run, the most basic first."""
        checked = checked or self.check([id])[0]
        if not checked.wrong:
            return []
        spec = self.suite.specs[id]
        replies = [verdict.reply for verdict in checked.verdicts]
        used = {other for reply in replies for other in reply.used} | {spec.cache_from}
        # A call cannot be seen if its module did not load, or if the process ended before reporting it.
        blind = any(reply.cut_short for reply in replies)
        relied = [other for other in spec.needs if other in self.bench.targets and (blind or other in used)]
        failing = [other for other, outcome in zip(relied, self.check(relied), strict=True) if outcome.wrong]
        return list(dict.fromkeys(first for other in failing for first in [*self.blockers(other), other]))

    def advised(self, id: str) -> ExerciseResult:
        """The result of `id`, with what further runs can tell about where the fault lies."""
        (checked,) = self.check([id])
        result, first = checked.result, first_failure(checked.verdicts)
        if first is None or result.status == "not_attempted":
            return result
        lines = [result.message]
        if blockers := self.blockers(id):
            lines.insert(0, f"Mend {blockers[0]} first: this exercise builds on it, and it fails too.")
            result = replace(result, hint=None, mistake=None)  # it might blame the wrong function
        if result.hint is None:
            lines += filter(None, [remark(self.suite, self.suite.specs[id], first, self.run)])
        return replace(result, message="\n".join(lines))


def grader_error(spec: Spec, reason: str) -> ExerciseResult:
    last = reason.strip().splitlines()[-1:] or ["the worker stopped"]
    return ExerciseResult(
        spec.id, "grader_error", 0.0, spec.points, f"The checker failed, not your code: {last[0]}"
    )
