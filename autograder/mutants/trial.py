"""Runs an exercise's cases on its mutants."""

import random
from dataclasses import dataclass, replace

from autograder.checker.job import Limits
from autograder.checker.suite import Spec
from autograder.checker.verdicts import credit
from autograder.references.build import VISIBLE, Builder, draw_cases
from autograder.references.declare import Exercise

from .generate import mutants

LIMITS = Limits(cpu_seconds=1, wall_seconds=120)  # some mutants loop for ever


@dataclass(frozen=True)
class Trial:
    tried: int
    equivalent: list[str]  # survivors that the declaration explains
    unexplained: list[str]
    outdated: list[str]  # explanations of mutants that are caught, or no longer exist


def try_mutants(builder: Builder, exercise: Exercise, spec: Spec, sample: int | None = None) -> Trial:
    every = mutants(builder.materials, exercise)
    chosen = every if sample is None else random.Random(exercise.id).sample(every, min(sample, len(every)))
    cases = builder.answered(spec, draw_cases(exercise, VISIBLE))
    outcomes = replace(builder, limits=LIMITS).verdicts(spec, cases, [mutant.overlay for mutant in chosen])
    survivors = [
        mutant.label for mutant, verdicts in zip(chosen, outcomes, strict=True) if credit(verdicts) == 1
    ]
    untried = {mutant.label for mutant in every} - {mutant.label for mutant in chosen}
    return Trial(
        len(chosen),
        [label for label in survivors if label in exercise.equivalent],
        [label for label in survivors if label not in exercise.equivalent],
        [label for label in exercise.equivalent if label not in survivors and label not in untried],
    )
