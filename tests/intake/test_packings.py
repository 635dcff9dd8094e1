"""The same work is found however it is packed, and two versions are never mixed or chosen between."""

import gzip
import os
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.intake import unpacking
from autograder.intake.collect import collect_download
from tests.intake.kit import (
    GIVEN,
    STARTER,
    A,
    collect,
    download,
    make_course,
    module,
    notebook,
    packings,
    read,
    submitted,
    tarred,
    under,
    work,
    write,
    zip_link,
    zipped,
)

PACKINGS = packings(work(), STARTER | GIVEN)
OPTIM = "cs231n_lib/optim.py"


@pytest.mark.parametrize("name", ["download.zip", "download"])
@pytest.mark.parametrize("lms", ["canvas", "moodle", "blackboard", "gradescope", "exchange", "folder"])
def test_every_packing_gives_the_same_files(small, lms, name):
    roster = "id,name\n" + "".join(f"{student},{student}\n" for student in PACKINGS)
    if lms in ("blackboard", "gradescope"):
        roster = None
    summary = collect(small, download(lms, PACKINGS), roster, name)
    assert summary.lms == lms and summary.record.unmatched == []
    stamp = (
        {} if lms in ("canvas", "moodle", "folder") else {"timestamp.txt": b"2030-04-16 12:00:00.000000 UTC"}
    )
    for student in PACKINGS:
        assert submitted(small, student) == work() | stamp, student
        assert summary.record.students[student].problems == []
    assert summary.record.students["plain"].repairs == []
    assert "my 0.ipynb as 1_knn.ipynb" in summary.record.students["renamed"].repairs[-1]


def one(small, upload):
    """Collect an upload beside a sound one, which nothing may disturb."""
    students = collect(small, download("folder", {"odd": upload, "sound": PACKINGS["plain"]})).record.students
    assert submitted(small, "sound") == work()
    return students["odd"]


@pytest.mark.parametrize(
    "upload",
    [
        under("old", work(1)) | under("new", work(2)),
        work(2) | {f"{A}.zip": zipped(work(1))},
        work(1) | {"optim.py": work(2)[OPTIM]},
        {"svm.npz": b"one", "svm (1).npz": b"two"},
        under("a", STARTER | {OPTIM: work()[OPTIM]}) | under("b", work() | {OPTIM: STARTER[OPTIM]}),
    ],
)
def test_two_versions_are_left_to_a_person(small, upload):
    entry = one(small, upload)
    assert entry.status == "ambiguous" and submitted(small, "odd") == {}


def test_a_backup_beside_a_module_is_no_second_version(small):
    extras = {"cs231n_lib/optim_old.py": work(2)[OPTIM], "cs231n_lib/helpers.py": module("helper")}
    one(small, work() | extras | {"cs231n_lib/optim-Copy1.py": work(3)[OPTIM]})
    assert submitted(small, "odd") == work() | extras


def test_a_loose_file_replaces_the_starter(small):
    one(small, work() | {OPTIM: STARTER[OPTIM].replace(b"\n", b"\r\n"), "optim (1).py": work()[OPTIM]})
    assert submitted(small, "odd") == work()


def test_every_version_of_a_notebook_is_kept_for_grading(small):
    second, damaged = notebook("1_knn", "Second thoughts"), work()["2_svm.ipynb"][:-40]
    upload = work() | {"1_knn-Copy1.ipynb": second, "2_svm.ipynb": damaged}
    one(small, upload | {".ipynb_checkpoints/2_svm-checkpoint.ipynb": work()["2_svm.ipynb"]})
    assert submitted(small, "odd") == work() | {
        "2_svm.ipynb": damaged,
        "other_notebooks/1_1_knn-Copy1.ipynb": second,
        ".ipynb_checkpoints/2_svm-checkpoint.ipynb": work()["2_svm.ipynb"],
    }


def test_the_only_library_is_kept_whatever_lies_beside_it(small):
    code = {path: data for path, data in work().items() if not path.endswith(".ipynb")}
    notebooks = {path: data for path, data in work().items() if path not in code}
    one(small, notebooks | {"code.zip": zipped(code | {"scratch.ipynb": notebook("scratch")})})
    assert submitted(small, "odd") == work() | {"other_notebooks/1_scratch.ipynb": notebook("scratch")}


def test_missing_files_are_named_and_the_rest_collected(small):
    entry = one(small, {OPTIM: work()[OPTIM]})
    assert entry.status == "collected" and "Not handed in: 1_knn.ipynb, 2_svm.ipynb" in entry.problems[0]


def test_an_upload_without_work_is_missing(small):
    entry = one(small, {"essay.pdf": b"%PDF", "other.py": module("other")})
    assert entry.status == "missing" and "nothing of assignment1" in entry.problems[0]


def tar_link(path):
    info = tarfile.TarInfo(path)
    info.type, info.linkname = tarfile.SYMTYPE, "../../../private/cs231n_lib"
    return info


def with_flag(archive, offset, value):
    at = archive.index(b"PK\1\2") + offset
    return archive[:at] + bytes([value]) + archive[at + 1 :]


def huge_header():
    info = tarfile.TarInfo("header")
    info.type, info.size = tarfile.XHDTYPE, 1 << 32
    return info.tobuf()


REFUSED = {
    "points outside": [zipped(work() | {path: b""}) for path in ("../x", "/tmp/x", "a\\..\\..\\x", "C:\\x")],
    "is a link": [
        zipped({zip_link(OPTIM): b"../../../private"}),
        tarred(STARTER | {tar_link("models"): b""}),
    ],
    "the limit is 4 MB": [zipped({OPTIM: bytes(5 << 20)})],
    "more than the limit of 8 MB": [gzip.compress(bytes(9 << 20))],
    "nests them": [
        zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped(work())})})})})
    ],
    "cannot be read": [zipped(work())[:-30], b"", b"plain text", tarred(work())[:100], huge_header()],
    "password": [with_flag(zipped(work()), 8, 1)],
    "Deflate": [with_flag(zipped(work()), 10, zipfile.ZIP_BZIP2)],
    "cannot be opened here": [zipped({"work.rar": b"Rar!"})],
}


@pytest.mark.parametrize(
    ("words", "index"), [(words, k) for words in REFUSED for k in range(len(REFUSED[words]))]
)
def test_a_bad_archive_is_refused_for_that_student_alone(small, words, index, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UPLOAD_BYTES", 8 << 20)
    entry = one(small, {"work.zip": REFUSED[words][index]})
    assert entry.status == "refused" and words in entry.problems[0]
    assert os.listdir(small.root / "submitted") == ["sound"]


def test_links_and_pipes_on_disk_are_not_followed(small, tmp_path):
    inbox = write(
        tmp_path / "inbox", under("sound", work()) | under("library", {"1_knn.ipynb": notebook("1_knn")})
    )
    (inbox / "library/cs231n_lib").symlink_to(inbox / "sound/cs231n_lib")
    (inbox / "whole").symlink_to(inbox / "sound")
    (inbox / "pipe").mkdir()
    os.mkfifo(inbox / "pipe/1_knn.ipynb")
    statuses = {id: entry.status for id, entry in collect_download(small, A, inbox).record.students.items()}
    assert statuses == {"sound": "collected", "library": "refused", "whole": "refused", "pipe": "refused"}


FOLDERS = st.text("abc ÉЖ课_-+()", min_size=1, max_size=8)


@given(st.lists(st.tuples(FOLDERS, st.sampled_from(["folder", "zip", "tar", "backslash"])), max_size=4))
def test_any_nesting_gives_the_work(layers):
    files = work()
    for name, how in layers:
        files = under(name, files)
        if how == "backslash":
            files = {path.replace("/", "\\"): data for path, data in files.items()}
        if how != "folder":
            files = {f"{name}.tgz": tarred(files)} if how == "tar" else {f"{name}.zip": zipped(files)}
    with tempfile.TemporaryDirectory() as folder:
        course = make_course(Path(folder, "course"))
        one(course, files)
        assert submitted(course, "odd") == work()


@settings(max_examples=100)
@given(
    st.sampled_from([zipped(work()), tarred(work(), ""), tarred(work(), "bz2"), tarred(work(), "xz")]),
    st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=6),
)
def test_a_corrupted_archive_stops_nothing(archive, changes):
    data = bytearray(archive)
    for where, value in changes:
        data[int(where * len(data))] = value
    with tempfile.TemporaryDirectory() as folder:
        entry = one(make_course(Path(folder, "course")), {"work.zip": bytes(data)})
        assert entry.status == "collected" or entry.problems


PARTS = ["..", ".", "", "cs231n_lib", "layers", "softmax.py", "optim.py", "models", "svm.npz", "1_knn.ipynb"]
PATHS = st.lists(
    st.sampled_from([*PARTS, "x" * 300 + ".py", "\x1b[2J.ipynb"]) | FOLDERS, min_size=1, max_size=4
)


@settings(max_examples=100)
@given(
    st.dictionaries(PATHS.map("/".join).filter(bool), st.sampled_from([*work(1).values(), *work(2).values()]))
)
def test_any_names_write_only_the_students_own_folder(files):
    with tempfile.TemporaryDirectory() as folder:
        course = make_course(Path(folder, "course"))
        before = read(course.root)
        entry = one(course, {"work.zip": zipped(files)})
        new = {path for path in read(Path(folder)) if path.removeprefix("course/") not in before}
        assert all(path.startswith(("inbox", "course/collected/", "course/submitted/")) for path in new)
        assert set(submitted(course, "odd").values()) <= set(files.values())
        assert all(text.isprintable() for text in entry.repairs + entry.problems)
