"""Honest code works when confined, and its scratch folder is private and bounded."""

import pytest

from autograder.checker.job import Limits
from autograder.checker.workspace import Workspace
from autograder.references.materials import packaged

HONEST = {
    "standard library": "import decimal, statistics\nreturn statistics.mean([decimal.Decimal(4), 6]) == 5",
    "linked libraries": "import hashlib, zlib, bz2\nreturn bz2.decompress(bz2.compress(b'x')) == b'x'",
    "codecs": "return 'é'.encode('cp1252') == b'\\xe9'",
    "debugger left in": "import pdb, logging, unittest\nlogging.warning('here')\nreturn True",
    "numpy submodules": "import numpy.ma, numpy.polynomial\nreturn np.fft.fft(np.ones(4))[0].real == 4",
    "numpy testing": "np.testing.assert_allclose(np.linalg.inv(np.eye(3)), np.eye(3))\nreturn True",
    "fresh randomness": "return np.random.default_rng().random() != np.random.default_rng().random()",
    "large arrays": "return (np.ones((2000, 1000)) @ np.ones((1000, 8))).sum() == 16e6",
    "tracemalloc": "import tracemalloc as t\nt.start()\nnp.ones(999)\nreturn t.get_traced_memory()[1] > 7000",
    "temporary files": (
        "import tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
        "    np.save(f'{folder}/x', np.arange(3))\n    return np.load(f'{folder}/x.npy', 'r')[2] == 2"
    ),
    "working folder": "np.savetxt('log', [3])\nos.replace('log', 'x')\nreturn np.loadtxt('x') == 3",
    "threads": (
        "from concurrent.futures import ThreadPoolExecutor\nwith ThreadPoolExecutor(4) as pool:\n"
        "    return list(pool.map(np.sum, [[1, 2], [3]])) == [3, 3]"
    ),
    "clocks": "import time\ntime.sleep(0.001)\ntime.localtime()\nreturn time.process_time() > 0",
    "processors": "return os.cpu_count() >= 1",
}


@pytest.mark.parametrize("work", HONEST)
def test_honest_code_works(work, submit, confined):
    reply = submit(confined, HONEST[work])
    assert reply.raised is None
    assert reply.outputs["value"].item() is True


def test_the_reference_passes_every_exercise_confined(confined):
    engine = Workspace.open(packaged()).engine(confined)
    results = [checked.result for checked in engine.check(list(engine.suite.targets))]
    assert results and [(result.id, result.message) for result in results if result.status != "passed"] == []


def test_a_harness_that_imports_the_library_gets_the_submitted_one(submit, unconfined):
    driver = b"import cs231n_lib\ndef drive(code):\n    return {'value': code.module('answer').run()}"
    assert submit(unconfined, "return 7", driver=driver).outputs["value"] == 7


def test_the_jail_is_copied_where_it_cannot_be_linked(submit, without):
    with without("landlock", "links").runner() as runner:
        assert submit(runner, HONEST["numpy submodules"]).outputs["value"].item() is True
        assert submit(runner, "return os.stat(np.__file__).st_nlink").outputs["value"] == 1


def test_scratch_is_empty_for_each_child(submit, confined):
    litter = "os.open('locked', os.O_CREAT, 0)\nfor _ in range(100):\n    os.mkdir('deep'); os.chdir('deep')"
    assert submit(confined, litter).raised is None
    assert submit(confined, "return len(os.listdir())").outputs["value"] == 0


def test_one_file_is_bounded(submit, confined):
    assert "too large" in submit(confined, "Path('big').write_bytes(bytes(17 << 20))").raised.text


@pytest.mark.parametrize(
    "filling",
    [
        "for n in range(300): Path(str(n)).touch()",
        "for n in range(5): open(str(n), 'wb').truncate(15 << 20)",
        "for n in range(30): os.mkdir('d' * 200); os.chdir('d' * 200)",
    ],
)
def test_filling_scratch_ends_the_exercise_alone(filling, submit, confined):
    assert submit(confined, f"{filling}\nsignal.pause()").raised.type == "Exited"
    assert submit(confined, "return len(os.listdir())").outputs["value"] == 0


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("while True: pass", "OutOfTime"),
        ("np.ones(1 << 30)", "MemoryError"),
        ("ctypes.string_at(0)", "Crashed"),
        ("os.abort()", "Crashed"),
        ("input()", "EOFError"),
        ("import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 20, 1 << 20))", "ValueError"),
    ],
)
def test_limits_hold_when_confined(body, outcome, submit, confined):
    assert submit(confined, body, Limits(cpu_seconds=0.2)).raised.type == outcome
