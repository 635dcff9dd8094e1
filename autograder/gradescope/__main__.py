"""What `setup.sh` and `run_autograder` call. What it prints is for staff alone."""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from autograder.checker.result import ExerciseResult
from autograder.gradescope.package import Package
from autograder.gradescope.results import to_json
from autograder.gradescope.timed import score_in_time
from autograder.grading.files import write
from autograder.intake.archives import Reader, Refused
from autograder.intake.arrange import Ambiguous, arrange
from autograder.intake.unpacking import MAX_UPLOAD_BYTES, read_files
from autograder.release.checks import write_files
from autograder.sandbox import probe
from autograder.scoring import Scorer, Submission, read_submission

SOURCE = Path(__file__).resolve().parents[2]
SECONDS = 540  # Gradescope stops at 600, and then gives zero
WHEN = {
    "after_due_date": "Results appear after the due date.",
    "after_published": "Results appear when grades are published.",
}


def require_confinement(package: Package) -> None:
    """Ending with no results makes Gradescope report an autograder error rather than a low score."""
    if holes := probe(package.kit.secrets):
        sys.exit(f"No submitted code was run. {' '.join(holes)}")


def prove(package: Package) -> None:
    """Fail the image's build unless the reference earns full marks in it."""
    require_confinement(package)
    kit = package.kit
    code = {id: points for id, points in kit.points.items() if id not in kit.models}
    with Scorer(replace(kit, points=code), sandbox=True) as scorer:
        result = scorer.score(Submission({path: kit.solved[path] for path in kit.starter}, {}))
    for exercise in result.exercises:
        if exercise.status != "passed":
            sys.exit(f"The reference fails {exercise.id} here: {exercise.message}")
    print(f"Confinement holds, and the reference passes all {len(code)} coding exercises.")


def take(package: Package, folder: Path) -> tuple[Submission, list[str]]:
    """Find the work as `collect` would. Return it, with what the student should know about their upload."""
    try:
        with Reader(MAX_UPLOAD_BYTES) as reader:
            work = arrange(read_files(reader.list_download(folder), package.layout), package.layout)
        if not work.files:
            raise Refused(f"It has nothing of {package.kit.assignment}.")
    except (Refused, Ambiguous) as error:
        advice = "Run `python -m autograder submit`, and hand in the zip that it makes."
        return Submission({}, {}), [f"This upload could not be graded. {error} {advice}"]
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), work.files)
        submission = read_submission(package.kit, Path(scratch))
    notes = [f"Your work on {package.kit.assignment} was found.", *work.repairs, *work.problems]
    notes += [f"{name} was not handed in." for name in package.kit.models.values() if name not in work.files]
    notes += [f"{name} was not read: {reason}." for name, reason in submission.refused.items()]
    return submission, [*notes, "Written answers are marked separately.", WHEN.get(package.visibility, "")]


def grade(package: Package) -> None:
    start, path = time.monotonic(), SOURCE.parent / "results" / "results.json"
    require_confinement(package)
    submission, notes = take(package, SOURCE.parent / "submission")
    results: dict[str, ExerciseResult] = {}

    def save(new: list[ExerciseResult]) -> None:
        results.update({result.id: result for result in new})
        write(path, to_json(package, results, notes))

    save([])
    notes.append(score_in_time(package.kit, submission, max(1, SECONDS + start - time.monotonic()), save))
    save([])
    for result in results.values():
        for flag in result.flags + [result.message] * (result.status == "grader_error"):
            print(ascii(f"{result.id}: {flag}"))


if __name__ == "__main__":
    os.environ["CS231N_DATA"] = str(SOURCE / "data")
    {"prove": prove, "grade": grade}[sys.argv[1]](Package.load(SOURCE / "course"))
