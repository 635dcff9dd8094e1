"""Puts the reference in the place of broken functions, so that their callers are not penalised too."""

from autograder.checker.engine import Engine
from autograder.checker.job import LIBRARY, Sources
from autograder.checker.mounting import module_path
from autograder.checker.suite import Spec
from autograder.references.regions import strip


def closure(start: set[str], related: dict[str, set[str]]) -> set[str]:
    found = set(start)
    while more := {other for id in found for other in related.get(id, ())} - found:
        found |= more
    return found


def withheld(specs: dict[str, Spec], id: str) -> set[str]:
    """References that would do the exercise's own work: its own, its forward pass's, and their versions'."""
    versions: dict[str, set[str]] = {other: set() for other in specs}
    for spec in specs.values():
        if spec.version_of:
            versions[spec.id].add(spec.version_of)
            versions.setdefault(spec.version_of, set()).add(spec.id)
    return closure({id, specs[id].cache_from or id}, versions)


def replaceable(specs: dict[str, Spec], id: str, broken: list[str]) -> tuple[list[str], set[str]]:
    """Those of `broken` that may be replaced for `id`, and every function that must be replaced with them.

    A reference needs the functions that it calls, and a cache ties a forward pass to its backward passes.
    """
    together = {spec.id: set(spec.needs) for spec in specs.values()}
    for spec in specs.values():
        if spec.cache_from:
            together[spec.cache_from].add(spec.id)
    never = withheld(specs, id)
    groups = {other: closure({other}, together) for other in broken}
    allowed = [other for other in broken if not groups[other] & never]
    return allowed, {member for other in allowed for member in groups[other]}


def overlay(engine: Engine, solved: Sources, id: str, replaced: set[str]) -> Sources:
    """Files that hold the references of `replaced` and of nothing else."""
    specs, sources = engine.suite.specs, engine.listing.sources
    own = {specs[other].target.partition(":")[0] for other in (id, specs[id].cache_from or id)}
    files = {}
    for module in {specs[other].target.partition(":")[0] for other in replaced}:
        inside = sorted(other for other in replaced if specs[other].target.startswith(f"{module}:"))
        names = [specs[other].target.partition(":")[2] for other in inside]
        path = str(module_path(solved, module))
        reference = strip(solved[path], path, frozenset(names))
        replies = [
            verdict.reply
            for other in inside
            if other in engine.done
            for verdict in engine.done[other].verdicts
        ]
        unloadable = any(
            reply.raised and (reply.raised.while_loading or reply.raised.ended_run) for reply in replies
        )
        if unloadable and module not in own:
            files[path] = reference
        else:
            # The other functions in this file stay the student's, and find the reference under the old name.
            files[f"{path[:-3]}__reference.py"] = reference
            lines = ["", f"import {LIBRARY}.{module}__reference as _reference"]
            lines += [f"{name} = _reference.{name}" for name in names]
            files[path] = sources[path] + "\n".join(["", *lines, ""]).encode()
    return files
