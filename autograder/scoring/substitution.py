"""Puts the reference in the place of broken functions, so that their callers are not penalised too."""

from autograder.checker.engine import Checked, Engine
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


def unloadable(engine: Engine, module: str) -> bool:
    """A single case that ran to its end, in any function of the file, shows that the file loads."""
    replies = [
        verdict.reply
        for id, checked in engine.done.items()
        if engine.suite.specs[id].target.startswith(f"{module}:")
        for verdict in checked.verdicts
    ]
    return bool(replies) and all(reply.cut_short for reply in replies)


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
        if module not in own and unloadable(engine, module):
            files[path] = reference
        else:
            # The other functions in this file stay the student's, and find the reference under the old name.
            files[f"{path[:-3]}__reference.py"] = reference
            lines = ["", f"import {LIBRARY}.{module}__reference as _reference"]
            lines += [f"{name} = _reference.{name}" for name in names]
            files[path] = sources[path] + "\n".join(["", *lines, ""]).encode()
    return files


def bystanders(engine: Engine, solved: Sources, spec: Spec, checked: Checked) -> list[str]:
    """Files that failed to load, and that the exercise imports but does not need. Stubs will do for them."""
    targets = engine.suite.targets
    needed = {module_path(solved, targets[id].partition(":")[0]) for id in [spec.id, *spec.needs]}
    errors = [verdict.reply.raised for verdict in checked.verdicts]
    places = [error.places[-1] for error in errors if error and error.places]
    files = {place.file for place in places if place.at_top_level}
    return sorted(files & solved.keys() - needed - engine.listing.given)


def second_run(engine: Engine, solved: Sources, spec: Spec) -> tuple[list[str], Checked]:
    """The functions and files that were replaced, and the outcome. With none, that of the first run.

    One that raises hides those after it, so the run is repeated until it meets no new one.
    """
    specs, checked = engine.suite.specs, engine.done[spec.id]
    met: list[str] = []
    names: list[str] = []
    starters: Sources = {}
    while checked.wrong:
        met = list(dict.fromkeys(met + engine.blockers(spec.id, checked)))
        broken, replaced = replaceable(specs, spec.id, met) if met else ([], set())
        starters |= {path: strip(solved[path], path) for path in bystanders(engine, solved, spec, checked)}
        if names == (names := [*broken, *starters]):
            break
        (checked,) = engine.attempt([(spec, starters | overlay(engine, solved, spec.id, replaced))])
    # A function that failed only because its file imports a broken one is not to blame.
    blamed = [n for n in names if n in starters or not bystanders(engine, solved, specs[n], engine.done[n])]
    return blamed or names, checked
