"""Finds and rewrites the solution regions of the library's source."""

import ast
import textwrap
from dataclasses import dataclass
from functools import lru_cache

from autograder.checker.errors import UserError

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"


@dataclass(frozen=True)
class Region:
    function: str  # "name" or "Class.method"
    start: int  # index of the line with BEGIN
    stop: int  # index after the line with END
    indent: str
    body: str  # dedented


def functions(tree: ast.Module) -> dict[str, ast.FunctionDef]:
    """The functions and methods at the top of a module, by the name that an exercise's target uses."""
    found = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    for owner in tree.body:
        if isinstance(owner, ast.ClassDef):
            found |= {f"{owner.name}.{n.name}": n for n in owner.body if isinstance(n, ast.FunctionDef)}
    return found


@lru_cache(maxsize=512)
def find_regions(source: bytes, path: str) -> list[Region]:
    """Raises on a marker that is misspelt, unpaired or outside a function: it could let a solution out."""
    lines = source.decode().splitlines()
    markers = [(k, line) for k, line in enumerate(lines) if is_marker(line)]
    if not markers:
        return []
    try:
        defined = functions(ast.parse(source))
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
    for count, (k, line) in enumerate(markers):
        if line.strip() != (wanted := END if count % 2 else BEGIN):
            raise UserError(f"{path}, line {k + 1}: expected exactly '{wanted}', found '{line.strip()}'.")
    if len(markers) % 2:
        raise UserError(f"{path}, line {markers[-1][0] + 1}: this solution has no '{END}'.")
    regions = []
    for (start, line), (last, _) in zip(markers[::2], markers[1::2], strict=True):
        owners = [name for name, node in defined.items() if node.lineno <= start < (node.end_lineno or 0)]
        if not owners:
            raise UserError(f"{path}, line {start + 1}: a solution must stand inside a function or method.")
        indent = line[: len(line) - len(line.lstrip())]
        regions.append(
            Region(owners[0], start, last + 1, indent, textwrap.dedent("\n".join(lines[start + 1 : last])))
        )
    return regions


def is_marker(line: str) -> bool:
    words = line.upper().replace("#", " ").replace("_", " ").split()
    return (
        line.lstrip().startswith("#") and words[:1] in (["BEGIN"], ["END"]) and "SOL" in "".join(words[1:2])
    )


def rewrite(source: bytes, bodies: dict[Region, str]) -> bytes:
    """The source with these regions, markers included, replaced."""
    lines = source.decode().splitlines()
    for region in sorted(bodies, key=lambda region: -region.start):
        lines[region.start : region.stop] = textwrap.indent(bodies[region], region.indent).splitlines()
    return "\n".join([*lines, ""]).encode()


def strip(source: bytes, path: str, keep: frozenset[str] = frozenset()) -> bytes:
    """The source with a stub for each solution, except in the functions in `keep`, and with no marker."""
    regions = find_regions(source, path)
    bodies = {
        r: r.body if r.function in keep else "# YOUR CODE HERE\nraise NotImplementedError" for r in regions
    }
    return rewrite(source, bodies) if regions else source
