"""The zip's own scripts, in Gradescope's layout under a temporary folder."""

import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from autograder.checker.errors import UserError
from autograder.cli import app
from autograder.demo.run import train_models
from autograder.gradescope.package import Package
from autograder.gradescope.timed import score_in_time
from autograder.scoring import Submission
from tests.grading.conftest import A
from tests.intake.kit import read, under, write, zipped
from tests.returning.kit import KNN, work

WITHOUT = [sys.executable, str(Path(__file__).parents[1] / "sandbox" / "without.py")]
pytestmark = pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="Gradescope runs as root")


def install(archive, root):
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(root / "source")
        assert opened.getinfo("run_autograder").external_attr >> 16 & 0o111
    shutil.copyfile(root / "source/run_autograder", root / "run_autograder")
    (root / "run_autograder").chmod(0o755)
    done = run(root, "/bin/bash", "source/setup.sh")
    assert done.returncode == 0, done.stderr
    return root


def run(root, *command):
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(root / "home"), "CS231N_PYTHON": sys.executable}
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)


def hand_in(root, files, without=None):
    shutil.rmtree(root / "submission", ignore_errors=True)
    write(root / "submission", files)
    done = run(root, *([*WITHOUT, without] if without else []), "./run_autograder")
    path = root / "results/results.json"
    return (json.loads(path.read_bytes()) if path.exists() else None), done


def edited(files, function, lines):
    head, name, rest = files[KNN].decode().partition(f"def {function}(")
    return files | {KNN: (head + name + rest.replace("### BEGIN SOLUTION", lines, 1)).encode()}


@pytest.fixture(scope="module")
def image(new_classroom, tmp_path_factory):
    room = new_classroom()
    room.configure(f'[assignments.{A}.points]\n"KNearestNeighbor.predict_labels" = 7\n')
    room.cs231n("gradescope", A)
    return room, install(room.root / "staff" / A / "autograder.zip", tmp_path_factory.mktemp("autograder"))


@pytest.mark.parametrize("without", [None, "landlock"])
def test_it_scores_as_grade_does_and_keeps_its_secrets(image, without):
    room, root = image
    secrets = [next(root.glob("source/course/references/*/*")), root / "source/course/solved/warmup.py"]
    secrets.append(root / "results/results.json")
    # It earns this exercise's points only if every secret is out of reach.
    peek = f"for path in {list(map(str, secrets))}:\n            try: open(path); return None\n"
    files = edited(work(room), "predict_labels", peek + "            except OSError: pass")
    files = edited(files, "compute_distances_one_loop", "__import__('numpy').ones(500 << 17)")
    files = edited(files, "compute_distances_no_loops", "raise ValueError")
    results, done = hand_in(root, {"my work.zip": zipped(under("Desktop/cs231n", files))}, without)
    assert done.returncode == 0, done.stderr
    assert all(path.is_file() for path in secrets)

    tests = {test["name"]: test for test in results["tests"]}
    assert tests["KNearestNeighbor.predict_labels"]["score"] == 7
    assert "400 MB" in tests.pop("KNearestNeighbor.compute_distances_one_loop")["output"]
    assert results["score"] == sum(test["score"] for test in tests.values())
    assert {test["visibility"] for test in tests.values()} == {"after_due_date"}
    assert results["output_format"] == results["test_output_format"] == "text"

    shutil.rmtree(room.root / "submitted/student01", ignore_errors=True)
    write(room.root / "submitted/student01" / A, files)
    room.cs231n("grade", A, "--jobs", "1")
    here = {e["id"]: (e["score"], e["max_score"]) for e in room.export()["student01"]["exercises"]}
    assert all((test["score"], test["max_score"]) == here[name] for name, test in tests.items())
    assert tests["KNearestNeighbor.compute_distances_no_loops"]["status"] == "failed"


def test_without_confinement_there_is_no_score(image):
    room, root = image
    results, done = hand_in(root, work(room), "landlock,chroot")
    assert results is None and done.returncode and "No submitted code was run" in done.stderr


def test_two_versions_are_sent_back_to_the_student(image):
    room, root = image
    other = edited(work(room), "predict_labels", "pass")
    results, _ = hand_in(root, under("old", work(room)) | under("new", other))
    assert results["score"] == 0 and "could not be graded" in results["output"]


def test_a_stalled_exercise_does_not_take_the_time_of_the_others(image):
    room, root = image
    files = edited(work(room), "compute_distances_one_loop", "__import__('time').sleep(1000)")
    library = {path.removeprefix("cs231n_lib/"): data for path, data in files.items() if path.endswith(".py")}
    kit = Package.load(root / "source/course").kit
    stages = []

    def save_and_run_out(results):
        stages.append(results)
        signal.setitimer(signal.ITIMER_REAL, 0.5)

    note = score_in_time(kit, Submission(library, {}), 20 * len(kit.points), save_and_run_out)
    assert "each exercise had only" in note
    failed = [result.id for result in stages[-1] if result.status != "passed"]
    assert failed == ["KNearestNeighbor.compute_distances_one_loop"]


def test_saved_models_are_scored_on_the_data_in_the_zip(course, tmp_path, monkeypatch):
    CliRunner().invoke(app, ["gradescope", A, "-o", "a.zip"], catch_exceptions=False)
    root = install(course.root / "a.zip", tmp_path / "autograder")
    results, done = hand_in(root, under("models", read(train_models(course))))
    models = [test for test in results["tests"] if "on test data" in test["output"]]
    assert len(models) == 4 and results["score"] == sum(test["max_score"] for test in models), done.stdout
    assert not (root / "home").exists() and not list(root.glob("source/data/*/train.npy"))

    manifest = course.release_dir(A) / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b'"data": "shapes"', b'"data": "real"'))
    monkeypatch.setenv("CS231N_DATA", str(tmp_path / "empty"))
    with pytest.raises(UserError, match="cs231n data fetch cifar10"):
        CliRunner().invoke(app, ["gradescope", A], catch_exceptions=False)
