"""Chooses, among all that was uploaded for a student, the work that counts."""

from dataclasses import dataclass, replace

from autograder.checker.manifest import checksum
from autograder.checker.mounting import digest
from autograder.intake.archives import MB, Reader, Refused
from autograder.intake.arrange import Ambiguous, Work, arrange
from autograder.intake.layout import Layout
from autograder.intake.record import Status
from autograder.intake.unpacking import read_files
from autograder.intake.upload import Upload

SECRET = "submission_secret.txt"  # nbgrader's exchange returns feedback under a hash of it
MEND = "Put the work that counts in a folder named after the student, and collect the folder that holds it."


@dataclass(frozen=True)
class Outcome:
    upload: Upload
    status: Status
    work: Work

    @property
    def content(self) -> str:
        return digest(
            {path: checksum(data).encode() for path, data in self.work.files.items() if path != SECRET}
        )


def choose(uploads: list[Upload], layout: Layout) -> Outcome:
    """A sender's last attempt counts. Uploads that cannot be put in order must be the same work."""
    series: dict[object, list[Upload]] = {}
    for number, upload in enumerate(sorted(uploads, key=lambda upload: upload.attempt, reverse=True)):
        series.setdefault(upload.senders if upload.attempt else number, []).append(upload)
    outcomes = [_last_attempt(attempts, layout) for attempts in series.values()]
    outcomes = [outcome for outcome in outcomes if outcome.status != "missing"] or outcomes[:1]
    if failed := next((outcome for outcome in outcomes if outcome.status != "collected"), None):
        return failed
    if other := next((outcome for outcome in outcomes if outcome.content != outcomes[0].content), None):
        names = f"{outcomes[0].upload.files[0]} and {other.upload.files[0]}"
        return Outcome(other.upload, "ambiguous", Work(problems=[f"Two uploads differ: {names}. {MEND}"]))
    # Of identical uploads, the first one sets the time.
    return min(reversed(outcomes), key=lambda outcome: outcome.upload.late)


def _last_attempt(newest_first: list[Upload], layout: Layout) -> Outcome:
    """An attempt with no work in it, such as a comment, does not replace one that has some."""
    for skipped, upload in enumerate(newest_first):
        outcome = _open(upload, layout)
        if outcome.status == "missing":
            continue
        if outcome.status == "collected" and len(newest_first) > 1:
            count = len(newest_first)
            outcome.work.repairs.append(
                f"Took attempt {count - skipped} of {count}, the last that holds work."
            )
        return outcome
    return outcome


def _open(upload: Upload, layout: Layout) -> Outcome:
    try:
        work = arrange(read_files(upload.members, layout), layout)
        for member in upload.members:
            if work.files and upload.lms == "exchange" and member.path == SECRET:
                work.files[SECRET] = Reader(MB).read(member, MB)
    except (Refused, Ambiguous) as error:
        status: Status = "refused" if isinstance(error, Refused) else "ambiguous"
        return Outcome(upload, status, Work(problems=[f"{error} {MEND}"]))
    if not work.files:
        return Outcome(
            upload, "missing", Work(problems=[f"{upload.files[0]} has nothing of {layout.assignment}."])
        )
    return Outcome(upload, "collected", replace(work, problems=upload.problems + work.problems))
