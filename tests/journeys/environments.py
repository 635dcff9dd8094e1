"""New Python environments that hold some requirements and nothing else, made without a download."""

import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement


def closure(requirements):
    """The installed distributions that these requirements bring in."""
    found = {}
    waiting = [(Requirement(line), "") for line in requirements]
    for requirement, extra in waiting:
        key = (requirement.name.lower(), *sorted(requirement.extras))
        if key not in found and (not requirement.marker or requirement.marker.evaluate({"extra": extra})):
            found[key] = installed = distribution(requirement.name)
            assert requirement.specifier.contains(installed.version, prereleases=True), requirement
            for line in installed.requires or []:
                waiting += [(Requirement(line), name) for name in ["", *requirement.extras]]
    return found.values()


def make_environment(folder, requirements):
    """Link the packages of the running environment into a new one, and return its `bin`."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    for installed in closure(requirements):
        for file in installed.files:
            if file.parts[0] not in ("..", "__pycache__"):
                link, target = packages / file.parts[0], installed.locate_file(file.parts[0])
            elif file.parent.name == "bin":
                link, target = folder / "bin" / file.name, installed.locate_file(file).resolve()
            else:
                continue
            if not link.is_symlink():
                link.symlink_to(target)
    return folder / "bin"
