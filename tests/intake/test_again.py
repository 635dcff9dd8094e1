"""Collecting again, and failing half way, lose nothing."""

import errno
from pathlib import Path

import pytest
from filelock import FileLock

from autograder.checker.errors import UserError
from autograder.intake.collect import collect_download
from autograder.intake.record import read_record
from tests.intake.kit import A, collect, download, read, submitted, under, work, write, zipped

ONE, TWO = zipped(work(1)), zipped(work(2))


def earlier(course, student, number=1):
    return read(course.root / "collected" / A / "earlier" / student / str(number))


def test_the_same_download_changes_nothing_and_keeps_edits_by_staff(small):
    collect(small, {"s1.zip": ONE})
    write(small.root / "submitted/s1" / A, {"timestamp.txt": b"2030-04-16 12:00:00 UTC"})
    before = read(small.root)
    assert collect(small, {"s1.zip": ONE}).changed == []
    assert read(small.root) == before


def test_new_work_moves_the_old_aside_and_spares_other_students(small):
    collect(small, {"s1.zip": ONE, "s2.zip": ONE, "notes.txt": b""})
    collect(small, {"s1.zip": TWO})
    assert (submitted(small, "s1"), earlier(small, "s1"), submitted(small, "s2")) == (
        work(2),
        work(1),
        work(1),
    )
    record = read_record(small.root, A)
    assert list(record.students) == ["s1", "s2"] and len(record.unmatched) == 1


def test_work_that_collect_did_not_put_there_is_kept_too(small):
    write(small.root / "submitted/s1" / A, {"notes.txt": b"by hand"})
    collect(small, {"s1.zip": ONE})
    assert earlier(small, "s1") == {"notes.txt": b"by hand"}


@pytest.mark.parametrize("lms", ["canvas", "blackboard"])
def test_an_old_download_replaces_newer_work_only_by_force(small, lms):
    old, new = download(lms, {"s1": {"a.zip": ONE}}, 9), download(lms, {"s1": {"a.zip": TWO}}, 10)
    if lms == "canvas":  # it gives no times, so only an upload that was seen before is known to be older
        collect(small, old)
    (student,) = collect(small, new).changed
    assert "--force" in collect(small, old).notes[0]
    assert work(2).items() <= submitted(small, student).items()
    collect(small, old, force=True)
    assert work(1).items() <= submitted(small, student).items()


def test_a_refused_upload_leaves_the_earlier_work(small):
    collect(small, {"s1.zip": ONE})
    entry = collect(small, {"s1.zip": TWO[:-30]}).record.students["s1"]
    assert entry.status == "refused" and submitted(small, "s1") == work(1)


def test_staff_settle_an_ambiguous_upload_with_a_folder(small):
    files = download("blackboard", {"s1": {"a.zip": ONE, "b.zip": TWO}})
    assert collect(small, files).record.students["s1"].status == "ambiguous"
    collect(small, under("s1", work(2)), name="settled")
    entry = collect(small, files).record.students["s1"]
    assert (entry.status, entry.lms, entry.lms_id, entry.problems) == ("collected", "blackboard", "s1", [])
    assert submitted(small, "s1") == work(2) | {"timestamp.txt": b"2030-04-16 12:00:00.000000 UTC"}


def test_staff_give_a_time_in_a_plain_folder(small):
    collect(small, under(f"s1/{A}", work() | {"timestamp.txt": b"2030-04-16T12:00-07:00\n"}), name="inbox")
    assert submitted(small, "s1")["timestamp.txt"] == b"2030-04-16 19:00:00.000000 UTC"


def test_a_roster_added_or_corrected_later_moves_the_work(small):
    files = {"x_11_900_a.zip": ONE}
    collect(small, files)
    collect(small, files, "id,lms_id\ns1,11\ns2,12\n")
    assert (submitted(small, "x_11"), submitted(small, "s1"), earlier(small, "x_11")) == ({}, work(), work())
    students = collect(small, files, "id,lms_id\ns1,12\ns2,11\n").record.students
    assert {id: entry.status for id, entry in students.items()} == {"s1": "missing", "s2": "collected"}
    assert submitted(small, "s1") == {}


def test_the_roster_is_remembered(small):
    collect(small, {"s1.zip": ONE}, "id,group\ns1,g\ns2,g\n")
    collect(small, {"s1.zip": TWO})
    assert submitted(small, "s2") == work(2)


def test_a_full_disk_loses_nothing_and_a_second_run_finishes(small, tmp_path, monkeypatch):
    collect(small, {"s1.zip": ONE})
    inbox, write_bytes = write(tmp_path / "later", {"s1.zip": TWO}), Path.write_bytes

    def full(path, data):
        if path.suffix == ".npz":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", full)
        collect_download(small, A, inbox)
    assert submitted(small, "s1") == work(1)
    collect_download(small, A, inbox)
    assert (submitted(small, "s1"), earlier(small, "s1"), read(inbox)) == (work(2), work(1), {"s1.zip": TWO})


def test_two_at_once_is_refused(small):
    collect(small, {"s1.zip": ONE})
    with FileLock(small.root / "collected" / A / ".lock"), pytest.raises(UserError, match="Another collect"):
        collect(small, {"s1.zip": TWO})


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("nowhere", "There is no"),
        ("own", "one student's work"),
        ("cut.zip", "Download it again"),
        ("empty", "holds no upload"),
        ("export", "has no submission_metadata.yml"),
        ("small", "overlaps submitted"),
    ],
)
def test_a_wrong_path_is_explained(small, tmp_path, path, words):
    write(tmp_path, under("own", work()) | under("export/submission_1", work()))
    write(tmp_path, {"cut.zip": ONE[:-30], "empty/.DS_Store": b""})
    with pytest.raises(UserError, match=words):
        collect_download(small, A, tmp_path / path)
    assert not (small.root / "submitted").exists()
