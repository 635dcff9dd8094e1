"""Draw the hidden cases of many courses, and require full marks of the reference and the second solution.

Run it from the repository's root: python -m scripts.try_seeds [N]
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor

from autograder.checker.errors import UserError
from autograder.checker.job import Sources
from autograder.checker.runner import local_runner
from autograder.checker.suite import Spec, StoredCase
from autograder.references.build import Builder, draw_cases, targets_of
from autograder.references.declare import Exercise
from autograder.references.materials import Materials, packaged
from tests.alternative.splice import alternative_sources

WORKERS = 2


def objections(builder: Builder, spec: Spec, cases: list[StoredCase], solution: Sources) -> list[str]:
    """Every fault and warning that the solution gets on these cases."""
    (verdicts,) = builder.verdicts(spec, cases, [solution])
    return [
        f"{spec.id}, case {number}: {text}"
        for number, verdict in enumerate(verdicts, 1)
        for text in [f"{fault.problem} {fault.detail}" for fault in verdict.faults] + verdict.warnings
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.try_seeds", description=__doc__.splitlines()[0])
    parser.add_argument("count", metavar="N", nargs="?", type=int, default=50, help="seeds; default 50")
    count = parser.parse_args().count
    if count < 1:
        parser.error(f"N must be 1 or more, not {count}")
    materials = Materials(packaged())
    topics = materials.topics()
    coding = [(e, topic.spec(e)) for topic in topics for e in topic.exercises if isinstance(e, Exercise)]
    second = alternative_sources(materials.library)

    def try_seed(seed: str) -> list[str]:
        found = []
        with local_runner() as runner:
            builder = Builder(materials, runner, targets_of(topics))
            for exercise, spec in coding:
                try:
                    cases = builder.answered(spec, draw_cases(exercise, seed))
                except UserError as error:
                    found.append(str(error))
                else:
                    found += [
                        f"Second solution of {text}" for text in objections(builder, spec, cases, second)
                    ]
        return found

    seeds = [str(number) for number in range(count)]
    clean = 0
    with ThreadPoolExecutor(WORKERS) as pool:
        for seed, found in zip(seeds, pool.map(try_seed, seeds), strict=True):
            clean += not found
            print(f"seed {seed}:", "\n  ".join(["failed", *found]) if found else "full marks", flush=True)
    print(f"{clean} of {count} seeds give both solutions full marks on all {len(coding)} coding exercises.")
    return 0 if clean == count else 1


if __name__ == "__main__":
    sys.exit(main())
