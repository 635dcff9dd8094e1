"""Turns the verdicts on an exercise's cases into its score and message."""

from .patterns import array_pattern, case_pattern, describe_inputs
from .result import ExerciseResult, Status
from .suite import KnownMistake, Spec
from .symptoms import recognise, symptoms
from .verdicts import Verdict, credit, sentence


def first_failure(verdicts: list[Verdict]) -> Verdict | None:
    """Wrong numbers come first: they are worth mending before a loop is."""
    failing = [verdict for verdict in verdicts if verdict.faults]
    return min(failing, key=lambda verdict: verdict.case.large is not None, default=None)


def assess(spec: Spec, verdicts: list[Verdict], mistakes: list[KnownMistake], hidden: bool) -> ExerciseResult:
    warnings = list(dict.fromkeys(warning for verdict in verdicts for warning in verdict.warnings))
    first = first_failure(verdicts)
    if first is None:
        return ExerciseResult(spec.id, "passed", spec.points, spec.points, warnings=warnings)
    share = credit(verdicts)
    kinds = {fault.kind for verdict in verdicts for fault in verdict.faults}
    if kinds == {"NotImplementedError"} and not share:
        return ExerciseResult(spec.id, "not_attempted", 0.0, spec.points, sentence(first.faults[0].problem))
    status: Status = "error" if first.reply.raised and first.faults[0].kind != "WrongReturn" else "failed"
    mistake = recognise(symptoms(verdicts), mistakes)
    return ExerciseResult(
        spec.id,
        status,
        round(spec.points * share, 4),
        spec.points,
        "\n".join(message(verdicts, first, hidden, with_patterns=mistake is None)),
        mistake.hint if mistake else None,
        warnings,
        mistake.name if mistake else None,
        stalled="Stalled" in kinds,
    )


def message(verdicts: list[Verdict], first: Verdict, hidden: bool, with_patterns: bool) -> list[str]:
    lines = []
    for fault in first.faults[:3]:
        lines.append(sentence(fault.problem + f": {fault.detail}" * bool(fault.detail and not hidden)))
        if with_patterns and (pattern := array_pattern(first, fault, hidden, verdicts)):
            lines[-1] += f" {pattern}"
    if others := [fault.output or fault.problem for fault in first.faults[3:]]:
        lines.append(f"Also wrong: {', '.join(others)}.")
    faulty = {fault.output for fault in first.faults}
    right = [name for name in first.case.expected if name not in faulty]
    if right and "" not in faulty and not first.case.judge:
        lines.append(f"Right: {', '.join(right[:8])}" + ", ..." * (len(right) > 8) + ".")
    if first.case.large is not None and not first.reply.raised:
        return lines
    if not (first.reply.raised and first.reply.raised.while_loading):
        note = f" ({first.case.note})" if first.case.note and first.case.large is None else ""
        lines.append(f"The case{note}: {describe_inputs(first.case.inputs, hidden)}.")
    ordinary = [verdict for verdict in verdicts if verdict.case.large is None]
    tally = f"{sum(not verdict.faults for verdict in ordinary)} of {len(ordinary)} cases pass."
    lines.append(" ".join(filter(None, [tally, case_pattern(verdicts) if with_patterns else None])))
    loops = [fault for verdict in verdicts for fault in verdict.faults if fault.kind == "loops"]
    return lines + [sentence(fault.problem) for fault in loops[:1]]
