import json
import sys
from pathlib import Path

import pytest

from autograder.checker.job import Job, Limits, Task
from autograder.sandbox import acts, probe


def probed(machine, secret, runner="confined_runner"):
    program = (
        "import json; from pathlib import Path; from autograder.checker.runner import Runner;"
        "from autograder.sandbox import probe, confined_runner;"
        f"print(json.dumps(probe([Path({str(secret)!r})], {runner})))"
    )
    return json.loads(machine.run_python(program))


def test_probe_finds_every_hole_unconfined_and_none_confined(machine, public_folder):
    (public_folder / "solution.py").touch()
    machine.own(public_folder)
    assert probed(machine, public_folder) == []
    deeds = [*(act.__doc__ for act in acts.ACTS), f"read {public_folder}"]
    assert probed(machine, public_folder, "Runner") == [f"Submitted code can {deed}." for deed in deeds]


def test_probe_finds_a_secret_kept_inside_the_runtime():
    import numpy.fft

    secret = Path(numpy.fft.__file__).parent
    holes = probe([secret])
    if holes and "cannot be confined" in holes[0]:
        pytest.skip(holes[0])
    assert holes == [f"Submitted code can read {secret}."]


@pytest.mark.parametrize("lacking", ["root", "chroot"])
def test_no_code_runs_where_files_cannot_be_protected(lacking, without, public_folder):
    machine = without(lacking, "landlock")
    (hole,) = probed(machine, public_folder)
    assert "cannot be confined" in hole and "Landlock" in hole
    with machine.runner() as runner:
        assert [run.ending for run in runner.run(Job({}, {}, {}, [Task("any", [])], Limits()))] == [
            "unstarted"
        ]


def test_probe_explains_other_systems(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert probe([]) == ["Submitted code cannot be confined here: that needs Linux."]
