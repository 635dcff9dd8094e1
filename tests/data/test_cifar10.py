"""CIFAR-10 in miniature: six batches of four random images, in the published layouts."""

import hashlib
import pickle
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest

from cs231n_lib.data import DataError, cifar10, class_names, load_images
from cs231n_lib.data.fetch import available, fetch

BATCHES = [*(f"data_batch_{k}" for k in range(1, 6)), "test_batch"]
IMAGES = np.random.default_rng(0).integers(0, 256, (24, 32, 32, 3), np.uint8)
LABELS = np.arange(24) * 7 % 10


def planes(image):
    return b"".join(image[:, :, channel].tobytes() for channel in range(3))


def binary_batch(k):
    return b"".join(bytes([LABELS[n]]) + planes(IMAGES[n]) for n in range(4 * k, 4 * k + 4))


def python_batch(k):
    """What Python 2 writes for {"data": a uint8 array (4, 3072), "labels": a list}."""
    pixels = b"".join(map(planes, IMAGES[4 * k : 4 * k + 4]))
    return (
        b"\x80\x02}(U\x04datacnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\x00\x85U\x01b\x87R"
        b"(K\x01K\x04M\x00\x0c\x86cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R"
        b"(K\x03U\x01|NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb\x89T"
        + struct.pack("<I", len(pixels))
        + pixels
        + b"tbU\x06labels]("
        + b"".join(b"K" + bytes([label]) for label in LABELS[4 * k : 4 * k + 4])
        + b"eu."
    )


@pytest.fixture(autouse=True)
def miniature(write_manifest, cache, monkeypatch):
    monkeypatch.setenv("CS231N_DATASET", "real")
    monkeypatch.setattr(cifar10, "SPLITS", {"train": slice(18), "val": slice(18, 20), "test": slice(20, 24)})
    checksums = {name: hashlib.sha256(binary_batch(k)).hexdigest() for k, name in enumerate(BATCHES)}

    def use(*urls):
        write_manifest({"cifar10": {"file": "cifar.tar.gz", "urls": urls}, "cifar10.batches": checksums})

    use()
    return use


def unpacked(tmp_path, form="binary"):
    folder = tmp_path / "my data" / f"cifar-10-batches-{form}"
    folder.mkdir(parents=True)
    for k, name in enumerate(BATCHES):
        name, data = (f"{name}.bin", binary_batch(k)) if form == "binary" else (name, python_batch(k))
        (folder / name).write_bytes(data)
        (folder / f"._{name}").write_bytes(b"left by macOS")
    return folder


def packed(folder, kind="gztar"):
    return Path(shutil.make_archive(folder.parent.parent / "archive", kind, folder.parent))


def assert_loads():
    images, labels = zip(*map(load_images, ("train", "val", "test")), strict=True)
    assert [len(part) for part in labels] == [18, 2, 4]
    np.testing.assert_array_equal(np.concatenate(images), IMAGES, strict=True)
    np.testing.assert_array_equal(np.concatenate(labels), LABELS.astype(np.int64), strict=True)


@pytest.mark.parametrize("form", ["binary", "python"])
@pytest.mark.parametrize("kind", ["folder", "parent", "gztar", "tar", "zip"])
def test_a_copy_that_the_user_has_is_read_and_left_alone(tmp_path, cache, form, kind):
    folder = unpacked(tmp_path, form)
    source = {"folder": folder, "parent": folder.parent}.get(kind) or packed(folder, kind)
    assert fetch("cifar10", [source]) == cache / cifar10.NAME
    assert_loads()
    assert source.exists()
    assert isinstance(cifar10.load("train")[0], np.memmap)
    assert class_names()[3] == "cat"


def test_the_miniature_python_batch_is_a_true_pickle():
    batch = pickle.loads(python_batch(0).replace(b"numpy.core", b"numpy._core"), encoding="latin1")
    assert batch["data"].tobytes() == b"".join(map(planes, IMAGES[:4]))


def test_a_source_with_a_wrong_batch_is_passed_over(tmp_path, serve, miniature, cache):
    folder = unpacked(tmp_path)
    good = serve({"/c": packed(folder).read_bytes()}, [("cut", 40_000)])
    (folder / "data_batch_3.bin").write_bytes(binary_batch(0))
    miniature(serve({"/c": packed(folder).read_bytes()}).url + "/c", good.url + "/c")
    fetch("cifar10")
    fetch("cifar10")
    assert_loads()
    assert len(good.requests) == 2
    assert list((cache / "downloads").iterdir()) == []


def test_loading_never_downloads_or_falls_back(tmp_path, serve, miniature):
    server = serve({"/c": packed(unpacked(tmp_path)).read_bytes()})
    miniature(server.url + "/c")
    with pytest.raises(DataError, match="Run: python -m autograder data fetch cifar10"):
        load_images("train")
    assert server.requests == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda folder: (folder / "test_batch.bin").unlink(), "test_batch is not in"),
        (lambda folder: (folder / "data_batch_2.bin").write_bytes(b"x"), "data_batch_2.bin in .* checksum"),
        (shutil.rmtree, "does not exist"),
    ],
)
def test_a_faulty_folder_leaves_no_trace(tmp_path, cache, fault, message):
    folder = unpacked(tmp_path)
    fault(folder)
    with pytest.raises(DataError, match=message):
        fetch("cifar10", [folder])
    assert list(cache.glob("*")) == []


@pytest.mark.parametrize("kind", ["gztar", "tar", "zip"])
@pytest.mark.parametrize("length", [0, 10, 30_000])
def test_a_cut_archive_is_refused(tmp_path, kind, length):
    archive = packed(unpacked(tmp_path), kind)
    archive.write_bytes(archive.read_bytes()[:length])
    with pytest.raises(DataError, match="Expected cifar-10-binary.tar.gz"):
        fetch("cifar10", [archive])


def test_a_pickle_runs_nothing(tmp_path):
    folder, marker = unpacked(tmp_path, "python"), tmp_path / "made by the pickle"
    data = b"cos\nmkdir\n" + pickle.dumps((str(marker),), 2)[2:-1] + b"R."
    (folder / "data_batch_1").write_bytes(data)
    with pytest.raises(DataError, match="wrong checksum"):
        fetch("cifar10", [folder])
    assert not marker.exists()
    pickle.loads(data)
    assert marker.exists()


def test_a_damaged_cache_is_reported_and_fetching_mends_it(tmp_path):
    folder = unpacked(tmp_path)
    stored = fetch("cifar10", [folder]) / "images.npy"
    stored.write_bytes(stored.read_bytes()[:5000])
    with pytest.raises(DataError, match="cannot be read"):
        load_images("val")
    fetch("cifar10", [folder])
    assert_loads()


def test_only_data_sets_of_this_release_are_offered():
    assert available() == ["cifar10", "shapes"]
    with pytest.raises(DataError, match="Choose from: cifar10, shapes"):
        fetch("later_assignment")


def test_the_name_may_be_written_as_in_print(tmp_path):
    fetch("CIFAR-10", [unpacked(tmp_path)])
    assert_loads()


def test_a_cache_that_cannot_be_written_is_one_clear_error(tmp_path, cache):
    cache.write_text("a file is in the way", encoding="utf-8")
    with pytest.raises(DataError, match="set CS231N_DATA"):
        fetch("cifar10", [unpacked(tmp_path)])
