"""Judges each case of one exercise."""

from dataclasses import dataclass, field

import numpy as np

from .compare import compare_form, compare_values
from .exceptions import Listing, explain
from .findings import Finding
from .job import Limits, Run
from .mounting import Harness
from .replies import Reply, read_replies
from .suite import Spec, StoredCase

SPARE_LINES = 8  # NumPy's own Python code may take another branch on a larger input


@dataclass(frozen=True)
class Verdict:
    case: StoredCase
    reply: Reply
    faults: list[Finding]
    warnings: list[str] = field(default_factory=list)
    outputs: dict[str, np.ndarray] = field(default_factory=dict)  # those that are arrays, as they were judged


@dataclass(frozen=True)
class Bench:
    """What judging needs besides the cases."""

    harness: Harness
    listing: Listing
    limits: Limits
    targets: dict[str, str]

    def verdicts(self, spec: Spec, cases: list[StoredCase], run: Run) -> list[Verdict]:
        replies = read_replies(run, len(cases))
        return [self.verdict(spec, case, reply) for case, reply in zip(cases, replies, strict=True)]

    def verdict(self, spec: Spec, case: StoredCase, reply: Reply) -> Verdict:
        if reply.raised:
            names = {target.partition(":")[2] for target in self.targets.values()} | set(case.expected)
            return Verdict(case, reply, [explain(reply.raised, self.listing, self.limits, names)])
        if case.large is not None:
            if reply.extra_lines is not None and reply.extra_lines <= SPARE_LINES:
                return Verdict(case, reply, [])
            problem = f"it loops over {case.note} in Python, and this exercise is to do without"
            return Verdict(case, reply, [Finding("", "loops", problem)])

        warnings = [
            f"It changes its argument {name}, which its caller may still need. Work on a copy."
            for name in case.inputs
            if name in reply.changed and name not in spec.may_change
        ]
        findings: list[Finding | None] = []
        outputs = {}
        for name, expected in case.expected.items():
            got = reply.outputs.get(name)
            if isinstance(got, np.ndarray):
                loose = name in spec.loose_axes and got.squeeze().shape == expected.squeeze().shape
                if loose and got.shape != expected.shape:
                    warnings.append(f"{name} differs from the documented shape by axes of length one.")
                    got = got.reshape(expected.shape)
                outputs[name] = got
            malformed = compare_form(name, got, expected)
            if malformed or case.judge:
                findings.append(malformed)
            else:
                findings.append(compare_values(name, outputs[name], expected, case.tolerance))
        if case.judge and not any(findings):
            with np.errstate(all="ignore"):
                findings += self.harness.function(case.judge)(case.inputs, outputs, case.expected)
        if case.max_bytes is not None and (reply.peak is None or reply.peak > case.max_bytes):
            problem = f"it allocates more than the {case.max_bytes // 1000} kB that these inputs call for"
            findings.append(Finding("", "memory", problem, f"it reached {(reply.peak or 0) // 1000} kB"))
        found = [finding for finding in findings if finding]
        warnings += [sentence(finding.problem) for finding in found if finding.warning]
        return Verdict(case, reply, [finding for finding in found if not finding.warning], warnings, outputs)


def sentence(clause: str) -> str:
    """Names of outputs keep their case: "dW is wrong." but "It raised KeyError."."""
    first, space, rest = clause.partition(" ")
    return (
        (first.capitalize() if first in ("it", "a", "the", "every", "some") else first)
        + space
        + rest.rstrip(".")
        + "."
    )


def credit(verdicts: list[Verdict]) -> float:
    """The share of the points earned. A ban on loops earns nothing itself, and breaking it forfeits all."""
    if any(fault.kind == "loops" for verdict in verdicts for fault in verdict.faults):
        return 0.0
    counted = [verdict for verdict in verdicts if verdict.case.large is None or verdict.faults]
    return sum(not verdict.faults for verdict in counted) / len(counted)
