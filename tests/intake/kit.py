"""A small release, one student's work on it, and the ways in which work gets packed."""

import io
import json
import tarfile
import zipfile

from autograder.checker.manifest import Entry, Manifest, checksum
from autograder.checker.suite import Spec, pack
from autograder.course import Course
from autograder.course.settings import default_text
from autograder.intake.collect import collect_download

A = "assignment1"


def notebook(stem, answer="YOUR ANSWER HERE"):
    cells = [
        {"cell_type": "markdown", "id": f"{stem}-{k}", "metadata": {}, "source": "Text"} for k in range(4)
    ]
    cells[-1] |= {"metadata": {"nbgrader": {"grade_id": f"{stem}-q1", "solution": True}}, "source": answer}
    return json.dumps({"cells": cells, "nbformat": 4, "nbformat_minor": 5, "metadata": {}}, indent=1).encode()


def module(name, body="raise NotImplementedError"):
    return f"def {name}(x):\n    {body}\n".encode()


FUNCTIONS = {
    "classifiers/softmax.py": "softmax_naive",
    "layers/softmax.py": "softmax_loss",
    "optim.py": "sgd",
}
STARTER = {
    **{f"{stem}.ipynb": notebook(stem) for stem in ("1_knn", "2_svm")},
    **{f"cs231n_lib/{path}": module(name) for path, name in FUNCTIONS.items()},
}
GIVEN = {"cs231n_lib/__init__.py": b"", "exercises/harness/softmax.py": module("softmax_loss", "pass")}


def work(version=1):
    return {
        **{f"{stem}.ipynb": notebook(stem, f"Answer {version}") for stem in ("1_knn", "2_svm")},
        **{f"cs231n_lib/{path}": module(name, f"return {version}") for path, name in FUNCTIONS.items()},
        "models/svm.npz": zipped({"W.npy": b"weights %d" % version}),
    }


def make_course(root):
    spec = Spec("svm_model", A, "2_svm", 1.0, model={"name": "svm"})
    files = STARTER | GIVEN | {f"exercises/references/{A}/svm.ref": pack([(spec, None)])}
    roles = {
        path: Entry("editable" if path in STARTER else "given", A, checksum(files[path])) for path in files
    }
    files["manifest.json"] = Manifest(A, "shapes", "", roles, [], []).encode()
    write(root, under(f"release/{A}", files) | {f"source/{A}/1_knn.ipynb": b""})
    return Course(write(root, {"course.toml": default_text("shapes").encode()}))


def write(root, files):
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return root


def read(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


def submitted(course, student):
    return read(course.root / "submitted" / student / A)


def collect(course, files, roster=None, name="download.zip", **options):
    """Collect `files` as a zip, or as a folder if `name` has no suffix."""
    place = course.root.parent / f"inbox{len(list(course.root.parent.iterdir()))}"
    write(place, {name: zipped(files)} if name.endswith(".zip") else under(name, files))
    if roster:
        roster = write(place, {"roster.csv": roster.encode()}) / "roster.csv"
    return collect_download(course, A, place / name, roster, **options)


def under(folder, files):
    return {f"{folder}/{path}": data for path, data in files.items()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            archive.writestr(path if isinstance(path, zipfile.ZipInfo) else zipfile.ZipInfo(path), data, 8)
    return buffer.getvalue()


def tarred(files, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for path, data in files.items():
            info = path if isinstance(path, tarfile.TarInfo) else tarfile.TarInfo(path)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def zip_link(path):
    info = zipfile.ZipInfo(path)
    info.external_attr = 0o120777 << 16
    return info


def packings(files, starter):
    """Ways to hand in the same work, each as the files that a student uploads."""
    notebooks = {path: data for path, data in files.items() if path.endswith(".ipynb")}
    rest = {path: data for path, data in files.items() if path not in notebooks}
    stale = {path: data + b"\n# an older version" for path, data in rest.items()}
    litter = {f"__MACOSX/{path}": b"\0\5" for path in files} | {f"._{path}": b"\0\5" for path in notebooks}
    venv = {
        **under("venv/lib/python3.11/site-packages", stale),
        zip_link("venv/bin/python"): b"/usr/bin/python3",
        "datasets/cifar-10-binary.tar.gz": b"\x1f\x8b cut short",
    }
    loose = {}
    for path, data in files.items():
        name = path.rpartition("/")[2]
        loose[name if name not in loose else name.replace(".", "-1.")] = data
    other = under("assignment2", stale | {"1_dropout.ipynb": notebook("1_dropout")})
    backups = under("backups/2030-04-01-1200-x_1", stale) | {"models/previous/svm.npz": b"old"}
    return {
        "plain": {"work.zip": zipped(files)},
        "nested": {"work.zip": zipped(under(f"Desktop/cs231n/{A}/{A}", files))},
        "archives": {"work.zip": zipped({"final.tar.gz": tarred({"inner.zip": zipped(files)})})},
        "tar": {"work.tar.xz": tarred(under(".", files), "xz")},
        "misnamed": {"work.zip": tarred(files, "")},
        "macos": {"Archive.zip": zipped(files | litter | {".DS_Store": b""})},
        "backslashes": {"work.zip": zipped({f"{A}/{p}".replace("/", "\\"): d for p, d in files.items()})},
        "checkpoints": {"work.zip": zipped(files | under("cs231n_lib/.ipynb_checkpoints", stale) | backups)},
        "environment": {"work.zip": zipped(files | venv)},
        "loose": loose,
        "renamed": {
            "work.zip": zipped(rest | {f"my {k}.ipynb": d for k, d in enumerate(notebooks.values())})
        },
        "copies": {
            "work.zip": zipped({p.replace("cs231n_lib", "cs231n_lib (1)"): d for p, d in files.items()})
        },
        "apart": {"code.zip": zipped(rest), **{f"Copy of {path}.json": d for path, d in notebooks.items()}},
        "unicode": {"作业 é.zip": zipped(under("Übung 1/課題", files))},
        "starter": {"work.zip": zipped(under("original", starter) | under("mine", files))},
        "twice": {
            "work.zip": zipped(files | {f"{A}.zip": zipped(files), "timestamp.txt": b"2001-01-01 UTC"})
        },
        "course": {"work.zip": zipped(under(A, files) | other)},
    }


def download(lms, uploads, hour=12):
    """The files of an LMS's download of {student: upload}. Student number k has the LMS id 100 + k."""
    files, metadata = {}, "---\n"
    for number, (student, upload) in enumerate(uploads.items(), 100):
        stamp = f"2030-04-16 {hour:02d}:00:00"
        attempt = f"Assignment_1_{student}_attempt_{stamp.replace(' ', '-').replace(':', '-')}"
        prefix = {
            "canvas": f"{student}_{number}_{hour}000_",
            "moodle": f"{student}_{number}_assignsubmission_file_/",
            "blackboard": f"{attempt}_",
            "gradescope": f"export/submission_{number}/",
            "exchange": f"{student}+{A}+{stamp}.000000 UTC+x-Y_z/",
            "folder": f"{student}/",
        }[lms]
        files |= {prefix + name: data for name, data in upload.items()}
        if lms == "blackboard":
            receipt = f"Name: A Student ({student})\r\nDate Submitted: Tuesday, April 16, 2030 UTC\r\n"
            files[f"{attempt}.txt"] = receipt.encode()
        metadata += f"submission_{number}:\n  :submitters:\n  - :name: A Student\n    :sid: {student}\n"
        metadata += f"    :email: {student}@example.org\n  :created_at: {stamp}.000000000 Z\n"
    return files | ({"export/submission_metadata.yml": metadata.encode()} if lms == "gradescope" else {})
