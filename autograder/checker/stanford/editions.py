"""Knows Stanford's stubs, and the marks of code written for an older edition, Python or NumPy."""

import ast
import re

import numpy as np

from ..engine import Checked

OPENS, CLOSES = re.compile(rb"#.*(TODO|START OF YOUR CODE)"), re.compile(rb"#.*END OF YOUR CODE")
# What an exception says, and why the code once ran.
AGEING = {
    r"module 'numpy' has no attribute '(float|int|bool|object|float_|product|alltrue|asscalar|Inf|NaN|NINF)'"
    r"|was removed in (the )?NumPy 2|numpy\.(core|lib)\b|Unable to avoid copy": (
        "This ran on an older NumPy, but NumPy 2 no longer allows it."
    ),
    r"in call to 'print'|name '(xrange|unicode|long|reduce)' is not"
    r"|attribute '(iter(items|keys|values)|has_key)'": (
        "This is Python 2, and does not run on Python 3."
    ),
    r"'(numpy\.)?float(64)?' object cannot be interpreted as an integer|slice indices must be integers"
    r"|`pad_width` must be of integral": (
        "If this was written for Python 2: there / rounded integers down, but in Python 3 only // does."
    ),
}
HALF = rb"0?\.5 *\* *reg|reg *(\* *0?\.5|/ *2)"
# The exercises, what their file says, and the convention of 2016-17 that it shows.
CONVENTIONS = [
    (
        r"(svm|softmax)_loss_\w+|neural_net\..*",
        HALF,
        "the L2 term had a factor of 1/2, which it has lost since",
    ),
    (
        r"dropout_\w+",
        rb"(?i)we drop each|>=? *p\b|1(\.0?)? *- *p\b",
        "p was the share to drop, not the share to keep",
    ),
    (
        r"FullyConnectedNet\..*",
        rb"use_batchnorm",
        "the network took use_batchnorm, and dropout was the share to drop",
    ),
    (r"adam", rb"""setdefault\(['"]t['"], *1\)""", "Adam's t could start at 1, and now starts at 0"),
]


def edition_note(id: str, source: bytes, checked: Checked) -> str | None:
    for raised in filter(None, (verdict.reply.raised for verdict in checked.verdicts)):
        for pattern, note in AGEING.items():
            if re.search(pattern, raised.text):
                return note
    for ids, pattern, convention in CONVENTIONS:
        if re.fullmatch(ids, id) and re.search(pattern, source):
            return f"This seems to follow a 2016-17 edition, where {convention}. The checks follow 2018-24."
    return None


def find_function(source: bytes, name: str) -> ast.FunctionDef | None:
    try:
        node: ast.Module | ast.ClassDef | ast.FunctionDef = ast.parse(source)
        for part in name.split("."):
            node = [n for n in node.body if isinstance(n, ast.ClassDef | ast.FunctionDef) and n.name == part][
                -1
            ]
    except (SyntaxError, ValueError, IndexError):
        return None
    return node if isinstance(node, ast.FunctionDef) else None


def is_untouched(source: bytes, name: str, checked: Checked) -> bool:
    """Their stubs return None or zeros. Each place for code is a `pass`, or nothing, between two banners."""
    if (function := find_function(source, name)) is None:
        return False
    lines = source.splitlines()
    last = function.end_lineno or 0  # the banners of a function may follow its last statement
    while last < len(lines) and lines[last].strip()[:1] in (b"", b"#"):
        last += 1
    places, written, is_open = 0, False, False
    for line in map(bytes.strip, lines[function.lineno : last]):
        if CLOSES.match(line):
            places, is_open = places + is_open, False
        elif OPENS.match(line):
            is_open = True
        elif is_open and line and not line.startswith(b"#") and line != b"pass":
            written = True
    if places:
        return not written
    # The banners were deleted, so the outputs must tell.
    outputs = [value for verdict in checked.verdicts for value in verdict.reply.outputs.values()]
    empty = all(value == "NoneType" if isinstance(value, str) else not np.any(value) for value in outputs)
    return empty and any(isinstance(node, ast.Pass) for node in ast.walk(function))
