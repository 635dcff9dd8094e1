"""Lists the mutants that the checks miss: `python -m autograder.mutants [assignment1[/knn]]...`."""

import argparse
import sys

from autograder.checker.errors import UserError
from autograder.checker.runner import local_runner
from autograder.checker.suite import Suite
from autograder.references.build import Builder
from autograder.references.declare import Exercise
from autograder.references.materials import Materials, packaged

from .trial import Trial, try_mutants


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m autograder.mutants", description=__doc__)
    parser.add_argument(
        "topics", nargs="*", default=[""], help="an assignment or one of its modules; default all"
    )
    parser.add_argument("--only", action="append", metavar="ID", help="this exercise alone")
    arguments = parser.parse_args()
    materials = Materials(packaged())
    stored = Suite.load(materials.root / "exercises" / "harness", materials.root / "exercises" / "references")
    trials: list[Trial] = []
    with local_runner() as runner:
        builder = Builder(materials, runner, stored.targets)
        for topic in (topic for prefix in arguments.topics for topic in materials.topics(prefix)):
            for exercise in topic.exercises:
                if isinstance(exercise, Exercise) and exercise.id in (arguments.only or [exercise.id]):
                    trials.append(trial := try_mutants(builder, exercise, topic.spec(exercise)))
                    print(
                        f"{exercise.id}: {trial.tried} mutants, {len(trial.equivalent)} equivalent",
                        flush=True,
                    )
                    for label in trial.unexplained:
                        print(f"  SURVIVES: {label!r}")
                    for label in trial.outdated:
                        print(f"  LISTED AS EQUIVALENT, BUT CAUGHT OR GONE: {label!r}")
    tried = sum(trial.tried for trial in trials)
    equivalent = sum(len(trial.equivalent) for trial in trials)
    unexplained = sum(len(trial.unexplained) for trial in trials)
    caught = tried - equivalent - unexplained
    print(f"{tried} mutants: {caught} caught, {equivalent} equivalent, {unexplained} unexplained")
    return 1 if not trials or any(trial.unexplained or trial.outdated for trial in trials) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
