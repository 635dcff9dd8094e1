import random
import sqlite3
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest
from filelock import FileLock

from autograder.grading import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals, limits and /dev/full")

A = "assignment1"
GRADE = ("grade", A, "--no-sandbox")


def marked_class(room, size):
    """Grade and mark a class, then have everyone mend their code. Return the score that all should get."""
    for k in range(size):
        room.submit(f"student{k:02d}", solved=False)
    room.grade()
    for k in range(size):
        room.mark(f"student{k:02d}", "knn-q1", 0.5, "Keep me.")
        room.submit(f"student{k:02d}")
    return room.code_points + 0.5


def assert_sound(room, allowed):
    """Each submission is wholly as before or wholly regraded, and has its mark."""
    with closing(sqlite3.connect(room.root / "gradebook.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    totals = room.formgrader_totals()
    for student, entry in room.export().items():
        assert entry["score"] == totals[student][0] and entry["score"] in allowed
        assert (entry["questions"][0]["score"], entry["questions"][0]["comment"]) == (0.5, "Keep me.")


def wait_for_workers(process, count, busy=False):
    while True:
        assert process.poll() is None, process.communicate()[0]
        time.sleep(0.005)
        with suppress(psutil.NoSuchProcess):  # the grader has short-lived children too
            children = psutil.Process(process.pid).children()
            workers = [child for child in children if "--multiprocessing-fork" in child.cmdline()]
            workers = [worker for worker in workers if worker.children() or not busy]
            if len(workers) >= count:
                return workers


def test_killing_the_grader_loses_nothing(room):
    full, rng = marked_class(room, 6), random.Random(0)
    # Once the grader has replaced a notebook, and once it has begun a transaction.
    for sign, jobs in [("notebook", "2"), ("journal", "1")]:
        watched = room.root / f"autograded/student{rng.randrange(6):02d}" / A / "1_knn.ipynb"
        watched.unlink(missing_ok=True)
        process = room.start(*GRADE, "--force", "--jobs", jobs)
        while process.poll() is None and not watched.exists():
            time.sleep(0.002)
        while (
            sign == "journal" and process.poll() is None and not (room.root / "gradebook.db-journal").exists()
        ):
            pass
        process.kill()
        process.communicate()  # returns only when the workers, which share its output, are gone too
        assert process.returncode == -9 or sign == "journal"
        assert_sound(room, {0.5, full})
    room.grade()
    assert_sound(room, {full})


def test_a_full_disk_stops_the_run_and_the_next_finishes_it(room):
    full = marked_class(room, 3)
    before = room.autograded("student01")
    (room.root / "autograded/student01" / A / ".1_knn.ipynb.part").symlink_to("/dev/full")
    assert "No space left on device" in room.refusal(*GRADE, "--jobs", "1")
    assert room.autograded("student01") == before
    assert_sound(room, {0.5, full})
    assert "2 graded, 1 unchanged" in room.grade()
    assert_sound(room, {full})


def test_a_gradebook_that_cannot_grow_is_left_whole(room):
    import resource

    full = marked_class(room, 1)
    for k in range(8):
        room.submit(
            f"new{k}", room.answered({"knn-q1": "word " * 3900, "knn-q2": "text " * 3900}), solved=False
        )
    limit = (room.root / "gradebook.db").stat().st_size
    process = room.start(
        *GRADE, "--jobs", "1", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    output = process.communicate()[0]
    assert process.returncode != 0 and "gradebook.db" in output and "Traceback" not in output
    room.grade()
    grades = room.export()
    assert grades.pop("student00")["score"] == full
    assert [entry["score"] for entry in grades.values()] == [0] * 8


def test_two_graders_take_turns(room):
    full = marked_class(room, 3)
    with FileLock(room.root / ".grading.lock"):
        graders = [room.start(*GRADE, "--jobs", "1") for _ in range(2)]
        for grader in graders:
            assert "Another grader" in grader.stdout.readline()
    outputs = "".join(grader.communicate()[0] for grader in graders)
    assert [grader.returncode for grader in graders] == [0, 0]
    assert "3 graded" in outputs and "3 unchanged" in outputs
    assert_sound(room, {full})


def test_the_death_of_a_worker_costs_no_one(room):
    for k in range(5):
        room.submit(f"student{k}")
    process = room.start(*GRADE, "--jobs", "2")
    wait_for_workers(process, 1, busy=True)[0].kill()
    assert "5 graded" in process.communicate()[0] and process.returncode == 0
    assert [entry["score"] for entry in room.export().values()] == [room.code_points] * 5


def test_a_worker_that_dies_while_another_starts_stalls_nothing(room):
    for k in range(4):
        room.submit(f"student{k}")
    process = room.start(*GRADE, "--jobs", "2")
    min(wait_for_workers(process, 2), key=lambda worker: worker.pid).kill()
    try:
        assert "4 graded" in process.communicate(timeout=120)[0] and process.returncode == 0
    finally:
        process.kill()
    assert [entry["score"] for entry in room.export().values()] == [room.code_points] * 4


def test_a_submission_whose_worker_always_dies_gets_no_zero(room, monkeypatch):
    room.submit("student01")
    monkeypatch.setattr(run, "run_here", lambda plan, jobs: ((job, None) for job in jobs))
    assert "died twice" in room.grade(code=1)
    entry = room.export(code=1)["student01"]
    assert "could not be checked" in entry["unfinished"][0]
    assert {question["score"] for question in entry["questions"]} == {None}
