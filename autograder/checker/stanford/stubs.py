"""Recognises a function that is still as Stanford handed it out. Those stubs return None or zeros."""

import ast
import re
import warnings

import numpy as np

from ..engine import Checked
from ..verdicts import Verdict

OPENS, CLOSES = re.compile(rb"#.*(TODO|START OF YOUR CODE)"), re.compile(rb"#.*END OF YOUR CODE")


def find_function(source: bytes, name: str) -> ast.FunctionDef | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            node: ast.Module | ast.ClassDef | ast.FunctionDef = ast.parse(source)
        for part in name.split("."):
            defined = {n.name: n for n in node.body if isinstance(n, ast.ClassDef | ast.FunctionDef)}
            node = defined[part]
    except (SyntaxError, ValueError, KeyError):
        return None
    return node if isinstance(node, ast.FunctionDef) else None


def read_banners(source: bytes, function: ast.FunctionDef) -> tuple[bool, bool]:
    """Whether the function has a banner, and whether there is code between an opening and a closing one."""
    lines = [line.strip() for line in source.splitlines()]
    last = function.end_lineno or 0  # the banners of a function may follow its last statement
    while last < len(lines) and lines[last][:1] in (b"", b"#"):
        last += 1
    marked = is_open = has_code = False
    for line in lines[function.lineno : last]:
        if CLOSES.match(line):
            if has_code:
                return True, True
            is_open = False
        elif OPENS.match(line):
            marked = is_open = True
        elif is_open and line.partition(b"#")[0].strip() not in (b"", b"pass"):
            has_code = True
    return marked, False


def is_blank(value: np.ndarray | str) -> bool:
    if isinstance(value, str):
        return value == "NoneType"
    return not value.any() or (value.size > 1 and bool(np.all(value == value.flat[0])))


def blanks(verdict: Verdict, name: str) -> list[bool]:
    """For each output, whether a stub could have left it so. Given code may trip over a stub's None."""
    if raised := verdict.reply.raised:
        return ["None" in raised.text or all(place.function != name for place in raised.places)]
    return [is_blank(verdict.reply.outputs.get(output, "NoneType")) for output in verdict.case.expected]


def is_untouched(source: bytes, name: str, checked: Checked) -> bool:
    """Empty banners are not proof: people write above them too, as `svm_loss_naive` even invites."""
    if (function := find_function(source, name)) is None:
        return False
    marked, written = read_banners(source, function)
    failures = [verdict for verdict in checked.verdicts if verdict.faults and verdict.case.large is None]
    if written or not failures:
        return False
    if marked:
        return all(any(blanks(verdict, name)) for verdict in failures)
    has_pass = any(isinstance(node, ast.Pass) for node in ast.walk(function))
    return has_pass and all(all(blanks(verdict, name)) for verdict in failures)
