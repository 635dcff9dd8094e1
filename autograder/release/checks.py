"""A course's references, visible and hidden, built from its `private/` folder."""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.checker.mounting import digest
from autograder.checker.runner import local_runner
from autograder.course import Course
from autograder.references.build import VISIBLE, Builder, targets_of
from autograder.references.materials import Materials, Topic, packaged

DRAWS = 3


def needed_topics(materials: Materials, assignment: str) -> list[Topic]:
    """The assignment's own topics, and those of the exercises that it builds on."""
    names = sorted({name.partition("/")[0] for name in materials.topic_names()})
    topics = [topic for name in names if name <= assignment for topic in materials.topics(name)]
    homes = {exercise.id: topic for topic in topics for exercise in topic.exercises}
    targets = targets_of(topics)
    needed = [topic for topic in topics if topic.name.startswith(f"{assignment}/")]
    for topic in needed:  # it grows while we go
        for exercise in topic.exercises:
            for id in topic.spec(exercise).needs:
                if id not in targets:
                    raise UserError(
                        f"exercises/{topic.name}.py: {exercise.id} relies on {id!r}, which is unknown."
                    )
                needed += [homes[id]] * (homes[id] not in needed)
    return needed


def build(materials: Materials, topics: list[Topic], seed: str) -> dict[str, bytes]:
    """`.ref` files by relative path. Cases that let a known mistake through are drawn again."""
    targets = targets_of(topics)

    def build_some(some: list[Topic]) -> dict[str, bytes]:
        files = {}
        with local_runner() as runner:
            builder = Builder(materials, runner, targets)
            for topic in some:
                for attempt in range(DRAWS):
                    files[f"{topic.name}.ref"], complaints = builder.file(topic, seed + "+" * attempt)
                    if not complaints:
                        break
                else:
                    raise UserError(f"exercises/{topic.name}.py: {complaints[0]}.")
        return files

    count = min(4, os.cpu_count() or 1)
    with ThreadPoolExecutor(count) as pool:
        parts = pool.map(build_some, [topics[k::count] for k in range(count)])
        return dict(sorted(item for part in parts for item in part.items()))


def visible_references(materials: Materials, topics: list[Topic]) -> dict[str, bytes]:
    """Also brings the copies in `private/` up to date, for checks in the source notebooks."""
    if materials.fingerprint == Materials(packaged()).fingerprint:
        stored = packaged() / "exercises" / "references"
        files = {f"{topic.name}.ref": (stored / f"{topic.name}.ref").read_bytes() for topic in topics}
    else:
        files = build(materials, topics, VISIBLE)
    if materials.root != packaged():
        write_files(materials.root / "exercises" / "references", files)
    return files


def hidden_references(course: Course, materials: Materials, assignment: str) -> dict[str, bytes]:
    """Built once for each state of `private/`, so that a new NumPy changes no case in mid-term."""
    key = digest({"materials": materials.fingerprint.encode(), "seed": course.seed.encode()})[:16]
    folder = course.private / "hidden" / f"{assignment}-{key}"
    if not folder.is_dir():
        files = build(materials, needed_topics(materials, assignment), course.seed)
        folder.parent.mkdir(exist_ok=True)
        scratch = Path(tempfile.mkdtemp(dir=folder.parent))
        try:
            write_files(scratch, files)
            scratch.rename(folder)
        except OSError:
            shutil.rmtree(scratch)
            if not folder.is_dir():  # otherwise another grader has just built the same
                raise
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.glob("*/*.ref"))}


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
