"""Puts the second solution into the library.

It was written from the students' folders alone, and on purpose in another style than the reference, to show
that the checks accept what the docstrings allow. `assignmentN/PATH` holds the functions of `cs231n_lib/PATH`.
"""

import ast
from pathlib import Path

from autograder.references.regions import functions, is_marker

HERE = Path(__file__).parent


def alternative_bodies() -> dict[str, dict[str, list[str]]]:
    """The lines of each function's body, by the file's path in the library and the function's name."""
    bodies: dict[str, dict[str, list[str]]] = {}
    for assignment in sorted(HERE.glob("assignment*")):
        for file in sorted(assignment.rglob("*.py")):
            source = file.read_text(encoding="utf-8")
            lines = source.splitlines()
            for name, node in functions(ast.parse(source)).items():
                body = lines[node.body[0].lineno - 1 : node.end_lineno]
                bodies.setdefault(file.relative_to(assignment).as_posix(), {})[name] = body
    return bodies


def alternative_sources(library: dict[str, bytes]) -> dict[str, bytes]:
    """The whole library, with each body in place of all that follows the docstring of its function."""
    spliced = dict(library)
    for path, bodies in alternative_bodies().items():
        lines = library[path].decode().splitlines()
        defined = functions(ast.parse(library[path]))
        for name in sorted(bodies, key=lambda name: -defined[name].lineno):
            node = defined[name]
            end = node.end_lineno or 0
            # The marker that closes a solution is a comment, so it lies past the function's last line.
            end += end < len(lines) and is_marker(lines[end])
            lines[node.body[0].end_lineno : end] = bodies[name]
        spliced[path] = "\n".join([*lines, ""]).encode()
    return spliced
