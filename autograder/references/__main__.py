"""Rebuilds the stored references: `python -m autograder.references [assignment1[/knn]]...`."""

import argparse
import sys

from autograder.checker.errors import UserError
from autograder.checker.runner import local_runner
from autograder.checker.suite import Suite

from .build import VISIBLE, Builder, targets_of
from .materials import Materials, packaged


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m autograder.references", description=__doc__)
    parser.add_argument(
        "topics", nargs="*", default=[""], help="an assignment or one of its modules; default all"
    )
    parser.add_argument(
        "--seeds", type=int, default=0, help="also try this many other seeds, storing nothing"
    )
    arguments = parser.parse_args()
    materials = Materials(packaged())
    folder = materials.root / "exercises" / "references"
    topics = [topic for prefix in arguments.topics for topic in materials.topics(prefix.removesuffix(".py"))]
    if not topics:
        raise UserError(f"Choose among {', '.join(materials.topic_names())}.")
    stored = {str(path): path.read_bytes() for path in folder.glob("*/*.ref")}
    for path in folder.glob("*/*.ref"):
        if f"{path.parent.name}/{path.stem}" not in materials.topic_names():
            del stored[str(path)]
            path.unlink()
    faults = 0
    with local_runner() as runner:
        builder = Builder(materials, runner, Suite({}, stored).targets | targets_of(topics))
        for topic in topics:
            for seed in [VISIBLE, *map(str, range(arguments.seeds))]:
                data, complaints = builder.file(topic, seed)
                faults += len(complaints)
                for complaint in complaints:
                    print(f"{complaint} (seed {seed})")
                if seed == VISIBLE:
                    path = folder / f"{topic.name}.ref"
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.with_suffix(".new").write_bytes(data)
                    path.with_suffix(".new").replace(path)
                    print(f"{topic.name}: {len(topic.exercises)} exercises, {len(data) // 1000} kB")
    return 1 if faults else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
