"""Tells when code fails because it was written for an older edition, Python or NumPy."""

import re

from ..engine import Checked, Engine
from ..suite import Spec
from .stubs import find_function

# What an exception says, and why the code once ran.
AGEING = {
    r"module 'numpy' has no attribute '(float|int|bool|object|product|alltrue|asscalar|math)'"
    r"|was removed in (the )?NumPy 2|Unable to avoid copy|module 'numpy\.lib' has no attribute 'pad'"
    r"|(No module named|cannot import name '\w+' from) 'numpy\.(core|lib)\b": (
        "This ran on an older NumPy, but NumPy 2 no longer allows it."
    ),
    r"in call to 'print'|name '(xrange|unicode|long|reduce)' is not"
    r"|attribute '(iter(items|keys|values)|has_key)'": "This is Python 2, and does not run on Python 3.",
    # A slip in Python 3 looks just the same, so this says only what is true of both.
    r"'(numpy\.)?float(64)?' object cannot be interpreted as an integer|slice indices must be integers"
    r"|`pad_width` must be of integral": (
        "A size or an index is a float. In Python 3, / gives a float even for two integers; // does not."
    ),
}
HALF = "the L2 term had a factor of 1/2, which it has lost since"
# The exercises, a function through which code of 2016-17 behaves as that of 2018-24, and the difference.
CONVENTIONS = [
    (r"(svm|softmax)_loss_\w+", "lambda W, X, y, reg: _old(W, X, y, 2 * reg)", HALF),
    (r"neural_net\.TwoLayerNet\.loss", "lambda self, X, y=None, reg=0.0: _old(self, X, y, 2 * reg)", HALF),
    (
        r"dropout_forward",
        "lambda x, param: _old(x, param | {'p': 1 - param['p']})",
        "p was the share to drop, not the share to keep",
    ),
    (
        r"adam",
        "lambda w, dw, config=None: _old(w, dw, {'t': 0} | (config or {}))",
        "Adam's t could start at 1, and now starts at 0",
    ),
]


def old_convention(engine: Engine, spec: Spec, path: str, name: str) -> str | None:
    """The convention that explains the whole failure: code that is merely wrong fails under it too."""
    source = engine.listing.sources[path]
    if name.startswith("FullyConnectedNet."):
        constructor = find_function(source, "FullyConnectedNet.__init__")
        if constructor and any(argument.arg == "use_batchnorm" for argument in constructor.args.args):
            return "the network took use_batchnorm, and dropout was the share to drop"
    for ids, adapter, convention in CONVENTIONS:
        if re.fullmatch(ids, spec.id):
            adapted = source + f"\n{name} = (lambda _old: {adapter})({name})\n".encode()
            if engine.attempt([(spec, {path: adapted})])[0].result.status == "passed":
                return convention
    return None


def edition_note(engine: Engine, spec: Spec, path: str, name: str, checked: Checked) -> str | None:
    for raised in filter(None, (verdict.reply.raised for verdict in checked.verdicts)):
        for pattern, note in AGEING.items():
            if re.search(pattern, raised.text):
                return note
    if convention := old_convention(engine, spec, path, name):
        return f"This seems to follow a 2016-17 edition, where {convention}. The checks follow 2018-24."
    return None
