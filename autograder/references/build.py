"""Runs the reference solutions and the known mistakes on freshly drawn cases."""

import hashlib
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from autograder.checker.errors import UserError
from autograder.checker.exceptions import Listing
from autograder.checker.job import Address, Job, Limits, Run, Sources
from autograder.checker.mounting import Harness
from autograder.checker.replies import read_replies
from autograder.checker.runner import Runner
from autograder.checker.suite import KnownMistake, Reference, Spec, StoredCase, pack, task_for
from autograder.checker.symptoms import recognise, symptoms
from autograder.checker.verdicts import Bench, Verdict, credit

from .declare import Case, Exercise, Mistake, NoLoops
from .materials import Materials, Topic, located
from .regions import Region, rewrite

VISIBLE = "visible"  # the seed of the cases that students receive


def address(function: Callable[..., Any]) -> Address:
    bound = function if isinstance(function, partial) else partial(function)
    package, _, module = bound.func.__module__.partition(".harness.")
    if package != "exercises" or not bound.func.__qualname__.isidentifier():
        raise TypeError(f"{bound.func.__qualname__} must be a top-level function of exercises/harness")
    return [module, bound.func.__name__, list(bound.args), bound.keywords]


def draw_cases(exercise: Exercise, seed: str) -> list[StoredCase]:
    """Each exercise has a generator of its own, so that editing one changes no other's cases."""
    rng = np.random.default_rng(list(hashlib.sha256(f"{seed}/{exercise.id}".encode()).digest()))

    def store(case: Case | NoLoops) -> StoredCase:
        if isinstance(case, NoLoops):
            return StoredCase(case.small, address(exercise.driver), note=case.note, large=case.large)
        judge = case.judge or exercise.judge
        return StoredCase(
            case.inputs,
            address(case.driver or exercise.driver),
            note=case.note,
            seed=int(rng.integers(2**31)),
            judge=judge and address(judge),
            tolerance=case.tolerance or exercise.tolerance,
            random=case.random,
            max_bytes=case.max_bytes,
        )

    try:
        return [store(case) for case in list(exercise.cases(rng))]
    except Exception as error:
        raise UserError(f"The cases of {exercise.id} cannot be drawn: {located(error)}") from error


def mistaken_bodies(materials: Materials, exercise: Exercise, mistake: Mistake) -> dict[Region, str]:
    _, regions = materials.regions(exercise.target)
    bodies = {region: region.body for region in regions}
    if mistake.body is not None:
        bodies[regions[-1]] = textwrap.dedent(mistake.body).strip("\n")
    for old, new in mistake.edits.items():
        if (count := sum(body.count(old) for body in bodies.values())) != 1:
            raise UserError(
                f"Mistake {mistake.name!r} of {exercise.id} edits {old!r}, which stands {count} times in the "
                "solution instead of once. Update the mistake to fit the solution, or remove it."
            )
        bodies = {region: body.replace(old, new) for region, body in bodies.items()}
    return bodies


@dataclass
class Builder:
    materials: Materials
    runner: Runner
    targets: dict[str, str]
    limits: Limits = Limits(cpu_seconds=20, wall_seconds=300)

    @cached_property
    def bench(self) -> Bench:
        return Bench(
            Harness(self.materials.harness), Listing(self.materials.library), self.limits, self.targets
        )

    def run(self, spec: Spec, cases: list[StoredCase], overlays: list[Sources]) -> list[Run]:
        tasks = [task_for(spec, cases, overlay) for overlay in overlays]
        runs = self.runner.run(
            Job(self.materials.library, self.materials.harness, self.targets, tasks, self.limits)
        )
        for run in runs:
            if run.ending == "unstarted":
                raise UserError(f"The driver of {spec.id} cannot start: {run.data.decode(errors='replace')}")
        return runs

    def verdicts(self, spec: Spec, cases: list[StoredCase], overlays: list[Sources]) -> list[list[Verdict]]:
        return [self.bench.verdicts(spec, cases, run) for run in self.run(spec, cases, overlays)]

    def answered(self, spec: Spec, cases: list[StoredCase]) -> list[StoredCase]:
        """The cases with the reference's outputs, which must pass them without a warning."""
        (run,) = self.run(spec, cases, [{}])
        done = []
        for number, (case, reply) in enumerate(zip(cases, read_replies(run, len(cases)), strict=True), 1):
            expected = {}
            for name, value in reply.outputs.items():
                if isinstance(value, str):
                    raise UserError(
                        f"Output {name} of the reference for {spec.id} is a {value}, not an array."
                    )
                expected[name] = np.zeros_like(value) if case.random else value
            done.append(replace(case, expected={} if case.large is not None else expected))
            verdict = self.bench.verdict(spec, done[-1], reply)
            for problem in [f"{fault.problem} {fault.detail}" for fault in verdict.faults] + verdict.warnings:
                raise UserError(f"The reference for {spec.id} fails its own case {number}: {problem}")
        return done

    def mistaken(self, exercise: Exercise, mistake: Mistake) -> Sources:
        """The one file of the library that the mistake changes."""
        path, _ = self.materials.regions(exercise.target)
        return {
            path: rewrite(self.materials.library[path], mistaken_bodies(self.materials, exercise, mistake))
        }

    def reference(self, exercise: Exercise, spec: Spec, seed: str) -> tuple[Reference, list[str]]:
        """The stored reference, and complaints about mistakes that these cases miss or confuse."""
        self.materials.regions(exercise.target)
        cases = self.answered(spec, draw_cases(exercise, seed))
        outcomes = self.verdicts(
            spec, cases, [self.mistaken(exercise, mistake) for mistake in exercise.mistakes]
        )
        known = [
            KnownMistake(m.name, m.hint, symptoms(v))
            for m, v in zip(exercise.mistakes, outcomes, strict=True)
        ]
        complaints = []
        for mistake, verdicts in zip(known, outcomes, strict=True):
            raised = next((verdict.reply.raised for verdict in verdicts if verdict.reply.raised), None)
            if credit(verdicts) == 1:
                complaints.append(f"{spec.id}: mistake {mistake.name!r} passes every case")
            elif raised and (raised.while_loading or raised.ended_run or raised.type == "NameError"):
                complaints.append(
                    f"{spec.id}: mistake {mistake.name!r} does not run: {raised.type} {raised.text}"
                )
            elif recognise(mistake.symptoms, known) is not mistake:
                complaints.append(f"{spec.id}: mistake {mistake.name!r} cannot be told from another")
        return Reference(cases, known), complaints

    def file(self, topic: Topic, seed: str) -> tuple[bytes, list[str]]:
        """The `.ref` file of a topic, and complaints about its mistakes."""
        entries: list[tuple[Spec, Reference | None]] = []
        complaints = []
        for exercise in topic.exercises:
            spec, reference = topic.spec(exercise), None
            if isinstance(exercise, Exercise):
                reference, found = self.reference(exercise, spec, seed)
                complaints += found
            entries.append((spec, reference))
        return pack(entries), complaints


def targets_of(topics: list[Topic]) -> dict[str, str]:
    exercises = [exercise for topic in topics for exercise in topic.exercises]
    ids = [exercise.id for exercise in exercises]
    if twice := sorted({id for id in ids if ids.count(id) > 1}):
        raise UserError(f"Two exercises have the id {twice[0]}. Declare them with qualified=True.")
    return {exercise.id: exercise.target for exercise in exercises if isinstance(exercise, Exercise)}
