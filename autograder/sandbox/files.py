"""The Landlock rule set: read the runtime, use the scratch folder, touch nothing else."""

import ctypes
from collections.abc import Callable
from pathlib import Path

from landlock import FSAccess, Ruleset, landlock_abi_version

READ = FSAccess.READ_FILE | FSAccess.READ_DIR


def available() -> bool:
    try:
        return landlock_abi_version() >= 1
    except (OSError, ValueError):  # the binding's own message fails on kernel versions such as "6.1.0+"
        return False


def prepare(readable: list[Path], listable: Path, scratch: Path, null: Path) -> Callable[[], None]:
    """Return the function that puts the calling process under the rules for good."""
    ctypes.set_errno(0)  # the binding takes any error number, however old, for a failure
    rules = Ruleset()
    for path in readable:
        rules.allow(path, rules=READ if path.is_dir() else FSAccess.READ_FILE)
    rules.allow(listable, rules=FSAccess.READ_DIR)
    use = READ | FSAccess.WRITE_FILE | FSAccess.TRUNCATE | FSAccess.REFER
    use |= FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
    rules.allow(scratch, rules=use & FSAccess.all())
    if null.exists():
        rules.allow(null, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)

    def apply() -> None:
        ctypes.set_errno(0)
        rules.apply()

    return apply
