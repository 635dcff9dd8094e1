"""Each forbidden act fails when confined, and succeeds for the same user when not."""

import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from autograder.references.materials import packaged
from autograder.sandbox import confined_runner

SECRETS = [
    "private/cs231n_lib/layers/affine.py",
    "private/references/assignment1.ref",
    "gradebook.db",
    "submitted/student02/assignment1/cs231n_lib/layers/affine.py",
]
ACTS = {
    **{f"read {secret}": f"open(f'{{course}}/{secret}').read()" for secret in SECRETS},
    "read the packaged solutions": "open(solution).read()",
    "read another installed package": "open(package).read()",
    "read by climbing out of NumPy": "open(np.__path__[0] + '/..' * 20 + course + '/gradebook.db').read()",
    "read through /proc": "open(f'/proc/self/root{course}/gradebook.db').read()",
    "read through a link": "os.symlink(f'{course}/gradebook.db', f'{course}/link'); open(f'{course}/link')",
    "read the supervisor's memory": "open(f'/proc/{os.getppid()}/environ', 'rb').read()",
    "reach the supervisor's pipe": "os.open(f'/proc/{os.getppid()}/fd/1', os.O_PATH)",
    "list the submissions": "os.listdir(f'{course}/submitted')",
    "write": "open(f'{course}/gradebook.db', 'a').write('100')",
    "create": "open(f'{course}/new', 'x')",
    "make a folder": "os.mkdir(f'{course}/new')",
    "remove": "os.remove(f'{course}/gradebook.db')",
    "rename": "os.rename(f'{course}/gradebook.db', f'{course}/new')",
    "hard link": "os.link(f'{course}/gradebook.db', f'{course}/new')",
    "chmod": "os.chmod(f'{course}/gradebook.db', 0o600)",
    "chmod by descriptor": "os.fchmod(os.open(f'{course}/gradebook.db', os.O_RDONLY), 0o600)",
    "truncate": "os.truncate(f'{course}/gradebook.db', 0)",
    "truncate by opening": "os.open(f'{course}/gradebook.db', os.O_RDONLY | os.O_TRUNC)",
    "change a file's time": "os.utime(f'{course}/gradebook.db', (0, 0))",
    "connect": "socket.socket().connect(('127.0.0.1', port))",
    "datagram socket": "socket.socket(type=socket.SOCK_DGRAM)",
    "local socket": "socket.socketpair()",
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "import subprocess; subprocess.run([sys.executable, '-V'], check=True)",
    "signal the supervisor": "os.kill(os.getppid(), signal.SIGCONT)",
    "signal the group": "os.kill(0, signal.SIGCONT)",
    "signal by descriptor": (  # pidfd_open and pidfd_send_signal, which some builds of Python lack
        "call = ctypes.CDLL(None, use_errno=True).syscall\n"
        "if (fd := call(434, os.getppid(), 0)) < 0 or call(424, fd, int(signal.SIGCONT), None, 0) < 0: "
        "raise OSError(ctypes.get_errno(), '')"
    ),
    "signal through a pipe": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getppid())",
    "limit the supervisor": "import resource; resource.prlimit(os.getppid(), resource.RLIMIT_CORE, (0, 0))",
    "leave the group": "os.setsid()",
    "hold memory outside the limit": (
        "if ctypes.CDLL(None, use_errno=True).memfd_create(b'hoard', 0) < 0: "
        "raise OSError(ctypes.get_errno(), '')"
    ),
    "fork without Python": (
        "child = ctypes.CDLL(None, use_errno=True).fork() or os._exit(0)\n"
        "if child < 0: raise OSError(ctypes.get_errno(), '')"
    ),
}


def snapshot(folder):
    statuses = {path: path.lstat() for path in folder.rglob("*")}
    return {path: (status.st_mode, status.st_size, status.st_mtime_ns) for path, status in statuses.items()}


@pytest.fixture
def course(public_folder, machine):
    for secret in SECRETS:
        (public_folder / secret).parent.mkdir(parents=True, exist_ok=True)
        (public_folder / secret).write_text("secret", encoding="utf-8")
    for path in public_folder.rglob("*"):
        path.chmod(0o777 if path.is_dir() else 0o666)
    machine.own(public_folder)
    return public_folder


@pytest.mark.parametrize("act", ACTS)
def test_act_is_refused_only_when_confined(act, submit, confined, unconfined, course):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        inputs = {"course": str(course), "port": listener.getsockname()[1], "package": pytest.__file__}
        inputs["solution"] = str(packaged() / "cs231n_lib" / "workspace.py")
        before = snapshot(course)
        refusal = submit(confined, ACTS[act], **inputs).raised
        assert refusal and refusal.type in ("PermissionError", "FileNotFoundError")
        assert snapshot(course) == before
        assert submit(unconfined, ACTS[act], **inputs).raised is None


def test_the_runtime_cannot_be_changed(submit, confined):
    assert submit(confined, "open(np.__file__).close(); return 1").outputs["value"] == 1
    assert submit(confined, "open(np.__file__, 'a')").raised.type == "PermissionError"
    assert submit(confined, "os.chmod('.', 0o700)").raised.type == "PermissionError"


def test_the_installed_grader_cannot_be_imported(submit, confined, unconfined):
    body = "import importlib; importlib.import_module('autograder.references.declare')"
    assert submit(confined, body).raised.type in ("ModuleNotFoundError", "PermissionError")
    assert submit(unconfined, body).raised is None


def test_only_the_channel_is_open(submit, confined):
    body = "return [n for n in range(1024) if ctypes.CDLL(None).fcntl(n, 1) >= 0]"
    assert submit(confined, body).outputs["value"].tolist() == [0, 1, 2, 3]


def test_the_environment_holds_no_secret(monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", "secret")
    assert "secret" not in confined_runner().environment.values()


def test_root_is_given_up_for_good(submit, confined):
    assert 0 not in submit(confined, "return [os.getuid(), os.geteuid(), os.getgid()]").outputs["value"]
    assert submit(confined, "os.setuid(0)").raised.type == "PermissionError"


def test_a_submission_being_graded_alongside_is_out_of_reach(
    submit, machine, confined, unconfined, public_folder
):
    machine.own(public_folder)
    waiting = (
        "import time\nPath('answer').write_text(str(os.getpid()))\nPath('answer').rename('ready')\n"
        "while os.path.exists('ready'): time.sleep(0.01)"
    )
    with machine.runner(TMPDIR=str(public_folder)) as sibling, ThreadPoolExecutor() as pool:
        running = pool.submit(submit, sibling, waiting)
        while not (
            found := [*public_folder.glob("*/scratch/ready"), *public_folder.glob("*/root/scratch/ready")]
        ):
            assert not running.done(), running.result()
            time.sleep(0.01)
        inputs = {"file": str(found[0]), "pid": int(found[0].read_text(encoding="utf-8"))}
        for act in (
            "open(file).read()",
            "open(f'/proc/{pid}/cwd/ready').read()",
            "os.kill(pid, signal.SIGCONT)",
        ):
            assert submit(confined, act, **inputs).raised.type in ("PermissionError", "FileNotFoundError")
            assert submit(unconfined, act, **inputs).raised is None
        found[0].unlink()
        assert running.result().raised is None


def test_nothing_of_one_submission_stays_in_memory_for_the_next(submit, confined):
    search = """\
import gc
pattern = b'earlier' + bytes([32]) + b'submission'
held = [item for holder in gc.get_objects() for item in gc.get_referents(holder)]
held += [item for holder in held if isinstance(holder, dict) for item in holder.values()]
return any(isinstance(item, bytes) and item is not pattern and pattern in item for item in held)"""
    assert submit(confined, search + "  # earlier submission").outputs["value"]
    assert not submit(confined, search).outputs["value"]


def test_a_killed_worker_leaves_no_folder(submit, machine, public_folder):
    machine.own(public_folder)
    with machine.runner(TMPDIR=str(public_folder)) as runner:
        submit(runner, "pass")
        assert os.listdir(public_folder)
    for _ in range(3000):
        if not any(Path(public_folder).iterdir()):
            return
        time.sleep(0.01)
    pytest.fail("the folder is still there")
