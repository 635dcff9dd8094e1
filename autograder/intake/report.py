"""What `collect` prints: the totals, what was repaired for whom, and what a person must look at."""

from collections import Counter

from autograder.intake.collect import Summary, printable

SOURCES = {"exchange": "nbgrader's exchange", "folder": "a plain folder"}


def report(summary: Summary) -> str:
    entries = [summary.record.students[student] for student in sorted(summary.record.students)]
    sections = {
        "Repaired": [
            f"{e.student}: {repair}" for e in entries if e.student in summary.changed for repair in e.repairs
        ],
        "Left as it was, or moved": summary.notes,
        "Collected, but look": [
            f"{e.student}: {p}" for e in entries if e.status == "collected" for p in e.problems
        ],
        "Missing": [": ".join([e.student, *e.problems]) for e in entries if e.status == "missing"],
        "Ambiguous": [f"{e.student}: {' '.join(e.problems)}" for e in entries if e.status == "ambiguous"],
        "Refused": [f"{e.student}: {' '.join(e.problems)}" for e in entries if e.status == "refused"],
        "Given to nobody": summary.record.unmatched,
    }
    lines = []
    for title, items in sections.items():
        lines += [f"{title}:", *(f"  {printable(item)}" for item in items), ""] if items else []

    roster = "without a roster, so nobody is known to be missing"
    if summary.roster:
        groups = len({person.group.casefold() for person in summary.roster} - {""})
        roster = f"with a roster (students: {len(summary.roster)}, groups: {groups})"
    counts = Counter(entry.status for entry in entries)
    totals = [f"{counts[status]} {status}" for status in ("collected", "missing", "ambiguous", "refused")]
    totals.append(f"{len(summary.record.unmatched)} given to nobody")
    lines.append(f"Read as {SOURCES.get(summary.lms, f'a {summary.lms.title()} download')}, {roster}.")
    lines.append(f"{len(summary.changed)} new or changed. In all: {', '.join(totals)}.")
    return "\n".join(lines)
