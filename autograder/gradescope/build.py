"""Writes the zip that Gradescope builds an autograder from."""

import io
import os
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.checker.mounting import read_sources
from autograder.checker.suite import Suite
from autograder.course import Course
from autograder.gradescope.package import Package
from autograder.grading.outline import read_outline
from autograder.intake.layout import Layout
from autograder.scoring import Kit, prepare

HERE = Path(__file__).parent
MEMORY_MB = 400  # for submitted code; the grader's own processes share Gradescope's 768 MB with it
REQUIREMENTS = ["numpy>=2.0", "pydantic>=2.7", "typer>=0.12", "threadpoolctl>=3.5", "tqdm>=4.66"]
REQUIREMENTS += ["pyseccomp>=0.1.2", "landlock>=1.0.0.dev5"]


def make_package(course: Course, assignment: str, visibility: str) -> Package:
    items = read_outline(course, assignment).items
    points = {item.id: item.points for item in items if item.kind == "check" and item.points}
    if not points:
        raise UserError(
            f"course.toml leaves no exercise of {assignment} any points, so there is nothing to run."
        )
    kit = prepare(course, assignment)
    kit = replace(
        kit,
        points=points,
        models={id: name for id, name in kit.models.items() if id in points},
        limits=replace(kit.limits, memory_mb=min(kit.limits.memory_mb, MEMORY_MB)),
    )
    return Package(kit, Layout.of_release(course, assignment), visibility)


def build_zip(course: Course, package: Package) -> bytes:
    files = {f"course/{path}": data for path, data in package.files().items()}
    files |= {f"autograder/{path}": data for path, data in read_sources(HERE.parent).items()}
    files["requirements.txt"] = "".join(f"{_no_newer(line)}\n" for line in REQUIREMENTS).encode()
    scripts = {
        name: (HERE / name).read_bytes().replace(b"\r\n", b"\n") for name in ("setup.sh", "run_autograder")
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive, tempfile.TemporaryDirectory() as data:
        for name, content in (scripts | files).items():
            info = zipfile.ZipInfo(name)
            info.create_system, info.external_attr = 3, (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
        _copy_scoring_data(course, package.kit, Path(data))
        for path in sorted(Path(data).glob("*/*")):
            archive.write(path, f"data/{path.relative_to(data).as_posix()}")
    return buffer.getvalue()


def _no_newer(requirement: str) -> str:
    """Ask for this machine's version, or for the nearest that Gradescope's Python can have."""
    try:
        return f"{requirement},<={version(requirement.partition('>')[0]).partition('+')[0]}"
    except PackageNotFoundError:  # the confinement's packages are installed on Linux alone
        return requirement


def _copy_scoring_data(course: Course, kit: Kit, folder: Path) -> None:
    specs = Suite({}, kit.references).specs
    kinds = {kind for id in kit.models for kind in (specs[id].model or {})["kinds"]}
    if not kinds:
        return
    done = subprocess.run(
        [sys.executable, "-BP", HERE / "scoring_data.py", folder, *kinds],
        env=os.environ | {"PYTHONPATH": str(course.private), "CS231N_DATASET": kit.data, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2].replace("python -m autograder", "cs231n")
        raise UserError(f"The zip needs the data that saved models are scored on. {reason}")
