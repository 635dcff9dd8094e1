"""What a notebook calls: `%load_ext autograder`, `check` and `failing_case`."""

import atexit
import copy
import os
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from . import report
from .assess import first_failure
from .errors import UserError
from .library import Code
from .mounting import Harness
from .patterns import describe_inputs
from .runner import Runner, local_runner
from .workspace import Workspace

loaded_in: Path | None = None  # the notebook's folder, in case a cell changes the working folder


@cache
def warm_runner() -> Runner:
    runner = local_runner()
    atexit.register(runner.close)
    return runner


def workspace() -> Workspace:
    return Workspace.open(loaded_in or Path.cwd())


def load_ipython_extension(shell: Any) -> None:
    """Put the folder's library first on the path, and reload its files whenever they are saved."""
    global loaded_in
    refuse_stock_autograde()
    try:
        found = workspace()
    except UserError as error:
        print(error)
        return
    loaded_in = Path.cwd()
    sys.path.insert(0, str(found.root))
    if found.course_data:
        os.environ.setdefault("CS231N_DATASET", found.course_data)
    shell.extension_manager.load_extension("autoreload")
    shell.run_line_magic("autoreload", "2")
    warm_runner().start()


def refuse_stock_autograde() -> None:
    """A configured course starts no kernel. Without hidden cases, no grade is better than a wrong one."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        os._exit(1)


def show(text: str, html: str | None = None) -> None:
    ipython = sys.modules.get("IPython")
    if html and ipython and getattr(ipython.get_ipython(), "kernel", None):
        from IPython.display import display

        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        print(text)


def check(id: str, only: str = "") -> float | None:
    """Check one exercise on the files as they are saved, show the report, and return the points earned.

    `only` keeps to the cases whose description contains it, for an exercise that is written in stages. It
    earns no points, so nothing is returned.
    """
    refuse_stock_autograde()
    try:
        found = workspace()
        engine = found.engine(warm_runner())
        if only:
            engine.suite.narrow(id, only)
        (checked,) = found.check(engine, [str(id)])
    except Exception as error:  # an exception would stop "Run All", and nbgrader would read it as wrong code
        show(str(error) if isinstance(error, UserError) else f"The checker failed, not your code: {error!r}")
        return 0.0
    result, aside = checked.result, f"only the cases marked {only!r}" if only else None
    lines = [
        report.headline(result, aside),
        *(report.details(result) if result.status != "passed" else result.warnings),
    ]
    show("\n".join(lines), report.html(checked, aside))
    return None if only else float(result.score)


@dataclass(frozen=True, repr=False)
class FailingCase:
    """`inputs`, `expected` and `got` are dicts by name. `run()` repeats the call in this kernel."""

    inputs: dict[str, Any]
    expected: dict[str, Any]
    got: dict[str, Any]
    _driver: Any = field(default=None)
    _seed: int = 0

    def run(self) -> dict[str, Any]:
        """Here `print`, `breakpoint()` and `%debug` work as usual."""
        np.random.seed(self._seed)
        return self._driver(**copy.deepcopy(self.inputs))

    def __repr__(self) -> str:
        return (
            f"case.inputs: {describe_inputs(self.inputs, hidden=False)}\n"
            f"case.expected: {', '.join(self.expected) or 'nothing fixed: it is judged by its properties'}\n"
            f"case.got: {', '.join(self.got) or 'nothing'}\n"
            "case.run() calls your code on these inputs in this kernel, where print and %debug work."
        )


def failing_case(id: str) -> FailingCase | None:
    """The case that `check(id)` reports, to debug with. None if there is none."""
    try:
        found = workspace()
        engine = found.engine(warm_runner())
        (checked,) = found.check(engine, [id])
    except UserError as error:
        show(str(error))
        return None
    if (first := first_failure(checked.verdicts)) is None:
        show(f"{id} has no failing case.")
        return None
    case, driver = first.case, Harness(engine.suite.harness).function(first.case.driver)
    code = Code(id, engine.suite.targets, engine.suite.specs[id].cache_from)
    expected = {} if case.random else case.expected
    return FailingCase(
        case.inputs, expected, first.reply.outputs, lambda **inputs: driver(code, **inputs), case.seed
    )
