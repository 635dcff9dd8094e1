"""From a built wheel, outside the checkout: an instructor, and a student in their own environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from autograder.references.materials import Materials
from tests.alternative.splice import alternative_sources
from tests.journeys.environments import make_environment
from tests.working import edit, write_function

CHECKOUT = Path(__file__).parents[2]


def call(*command, cwd, expect=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=environment | {"PATH": os.defpath}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `bin` of an environment with the wheel and its declared dependencies."""
    home = tmp_path_factory.mktemp("instructor")
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    programs = make_environment(home / "environment", project["dependencies"])
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home, cwd=CHECKOUT)
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    call(*pip, "install", "--no-deps", "--no-index", "--no-compile", *home.glob("*.whl"), cwd=home)
    return programs


def test_the_installed_solutions_cannot_be_imported(installed, tmp_path):
    call(installed / "python", "-c", "import autograder.cli", cwd=tmp_path)
    call(installed / "python", "-c", "import cs231n_lib", cwd=tmp_path, expect=1)


def test_the_commands_of_the_readme_and_the_tas_pages(installed, tmp_path, solved):
    def commands(page):
        blocks = re.findall(r"^```\w*\n(.*?)^```", (CHECKOUT / page).read_text(encoding="utf-8"), re.S | re.M)
        return [line for line in "".join(blocks).splitlines() if line.startswith(("cs231n ", "cd "))]

    (tmp_path / "download").mkdir()
    shutil.make_archive(tmp_path / "download/student01", "zip", solved)
    shutil.make_archive(tmp_path / "submissions", "zip", tmp_path / "download")
    script = [f'set -e; export HOME="{tmp_path}" PATH="{installed}:$PATH"']
    for line in commands("README.md"):
        script += [line, "cp ~/submissions.zip ."] if line.startswith("cd ") else [line]
    # These need a cluster, an LMS's sheet, real data or finished marking, and have tests of their own.
    later = commands("docs/grading.md") + commands("docs/lms.md")
    script += [
        line for line in later if not re.search("--scheduler|--sheet|cs231n (gradescope|feedback)", line)
    ]
    call("/bin/bash", "-c", "\n".join(script), cwd=tmp_path)
    assert (tmp_path / "assignment1/README.md").is_file()
    assert (tmp_path / "autumn/staff/assignment1/report.html").is_file()
    assert "student01" in (tmp_path / "autumn/grades.csv").read_text(encoding="utf-8")


def test_from_release_through_carry_and_submit_to_export(installed, tmp_path):
    cs231n, course = installed / "cs231n", tmp_path / "autumn"
    call(cs231n, "init", "autumn", "--data", "shapes", cwd=tmp_path)
    call(cs231n, "release", "assignment3", cwd=course)
    home = tmp_path / "Übungen im Herbst"
    call(cs231n, "start", "assignment2", home / "assignment2", "--data", "shapes", cwd=tmp_path)
    work = shutil.copytree(course / "release/assignment3", home / "assignment3")

    requirements = (work / "requirements.txt").read_text(encoding="utf-8").split()
    student = [make_environment(home / "environment", requirements) / "python", "-m", "autograder"]
    call(student[0], "-c", "import nbgrader", cwd=work, expect=1)
    own = alternative_sources(Materials(CHECKOUT).library)
    for folder in (home / "assignment2", work):
        for path, entry in json.loads((folder / "manifest.json").read_bytes())["files"].items():
            if (entry["role"], entry["owner"], path[-3:]) == ("editable", folder.name, ".py"):
                (folder / path).write_bytes(
                    own.get(path.removeprefix("cs231n_lib/"), (folder / path).read_bytes())
                )
    # This function works only where the installed solutions can be read, which is at home alone.
    (solutions,) = installed.parent.glob("lib/*/site-packages/cs231n_materials/cs231n_lib/clipping.py")
    stolen = f"exec(open({str(solutions)!r}).read(), s := {{}})\nreturn s['clip_gradients'](grads, max_norm)"
    write_function(work, "clipping:clip_gradients", stolen)
    edit(work / "cs231n_lib/clipping.py", "import numpy as np", "import numpy as np  # ∇")

    before = json.loads(call(*student, "check", "--json", cwd=work, expect=1))
    call(*student, "carry", "../assignment2", cwd=work)
    at_home = json.loads(call(*student, "check", "--json", cwd=work, expect=1))
    assert before["score"] < at_home["score"]
    assert [e["id"] for e in at_home["exercises"] if e["status"] != "passed"] == ["captioner_model"]
    call(*student, "submit", cwd=work)

    (tmp_path / "download").mkdir()
    shutil.copy(work / "assignment3.zip", tmp_path / "download/student01.zip")
    call(cs231n, "collect", "assignment3", tmp_path / "download", cwd=course)
    call(cs231n, "grade", "assignment3", cwd=course)
    (graded,) = json.loads(call(cs231n, "export", "assignment3", "--format", "json", cwd=course))[
        "submissions"
    ]
    scores = {exercise["id"]: exercise["score"] for exercise in at_home["exercises"]}
    assert {exercise["id"]: exercise["score"] for exercise in graded["exercises"]} == scores | {
        "clip_gradients": 0
    }
