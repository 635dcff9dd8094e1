"""A real scheduler and workers on 127.0.0.1."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import autograder

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

A = "assignment1"


@pytest.fixture
def cluster(tmp_path):
    """Give a client, and a function that starts a worker in a folder."""
    with ExitStack() as stack:
        local = distributed.LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        )
        client = stack.enter_context(distributed.Client(stack.enter_context(local), set_as_default=False))

        def start_worker(name, folder=tmp_path):
            command = [
                sys.executable,
                "-m",
                "distributed.cli.dask_worker",
                local.scheduler_address,
                "--name",
                name,
            ]
            command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            environment = os.environ | {"PYTHONPATH": str(folder)}
            process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        yield client, start_worker


def test_a_killed_worker_and_one_of_another_version_change_no_score(room, cluster, tmp_path):
    client, start_worker = cluster
    other = shutil.copytree(Path(autograder.__file__).parent, tmp_path / "other" / "autograder")
    (other / "checker" / "newer.py").touch()
    start_worker("other", other.parent)
    for k in range(6):
        room.submit(f"student{k}", solved=k != 1)
    room.prepend("student2", "predict_labels", "return None")
    room.prepend("student3", "predict_labels", f"open({str(room.root / 'private/seed')!r}).read()")
    room.cs231n("grade", A, "--jobs", "1")
    local = room.export()
    assert local["student3"]["score"] < room.code_points

    client.wait_for_workers(1)
    command = ("grade", A, "--force", "--scheduler", client.scheduler.address)
    assert "No worker is fit to grade: it has checker" in room.refusal(*command)

    fit = {name: start_worker(name) for name in ("first", "second")}
    client.wait_for_workers(3)
    names = {address: worker["name"] for address, worker in client.scheduler_info()["workers"].items()}
    grader, busy = room.start(*command), set()
    while not busy:  # the scheduler may give so few jobs all to one worker
        assert grader.poll() is None, grader.communicate()[0]
        time.sleep(0.005)
        tasks = [(names[address], key) for address, keys in client.processing().items() for key in keys]
        busy = {name for name, key in tasks if name in fit and key.startswith("score")}
    fit[min(busy)].kill()
    output = grader.communicate()[0]
    assert grader.returncode == 0 and "6 graded" in output and "Refused the worker" in output, output
    assert room.export() == local
