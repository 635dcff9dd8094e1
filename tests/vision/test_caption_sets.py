import hashlib
import io
import json
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cs231n_lib.coco_utils import decode_captions, describe_photo, load_coco_data, load_split
from cs231n_lib.data import DataError, manifest
from cs231n_lib.data.fetch import fetch
from cs231n_lib.data.resnet18 import weights_path
from cs231n_lib.pretrained.network import BATCH, Network

ALL = ("train", "val", "test")


def jpeg(number, **options):
    pixels = np.random.default_rng(number).integers(0, 256, (3, 4, 3), np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(pixels).resize((40, 30)).save(buffer, "JPEG", **options)
    return buffer.getvalue()


def coco_folder(folder, count=4, **changes):
    """Photo k is images/k.jpg, with the caption "Photo number k."."""
    (folder / "images").mkdir(parents=True)
    for k in range(count):
        (folder / "images" / f"{k}.jpg").write_bytes(jpeg(k))
    content = {
        "images": [{"id": k, "file_name": f"{k}.jpg"} for k in range(count)],
        "annotations": [{"image_id": k, "caption": f"Photo number {k}."} for k in range(count)],
    }
    content = {key: values + changes.get(key, []) for key, values in content.items()}
    (folder / "captions.json").write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8-sig")
    return folder


def flickr_archives(folder):
    folder.mkdir()
    with zipfile.ZipFile(folder / "Flickr8k_Dataset.zip", "w") as archive:
        for k in range(6):
            archive.writestr(f"Flicker8k_Dataset/{k}.jpg", jpeg(k))
            archive.writestr(f"__MACOSX/Flicker8k_Dataset/._{k}.jpg", b"Finder's notes")
    with zipfile.ZipFile(folder / "Flickr8k_text.zip", "w") as archive:
        names = [f"{k}.jpg" for k in range(6)] + ["0.jpg.1"]
        archive.writestr(
            "Flickr8k.token.txt", "".join(f"{n}#{j}\tDog {n[0]} runs .\n" for n in names for j in "01")
        )
        for split, members in {"train": "012", "dev": "3", "test": "4"}.items():
            archive.writestr(f"Flickr_8k.{split}Images.txt", "".join(f"{k}.jpg\r\n" for k in members))
    return sorted(folder.iterdir())


def features_by_caption(name):
    parts = [load_split(split, name) for split in ALL]
    return {
        " ".join(refs[0]): row
        for part in parts
        for refs, row in zip(part.references, part.features, strict=True)
    }


@pytest.fixture
def mirror(tmp_path, monkeypatch, cache):
    """A server on this machine with small stand-ins, whose checksums replace those of the manifest."""
    flickr_archives(tmp_path / "mirror")
    shutil.move(weights_path(), tmp_path / "mirror")
    weights_path().parent.rmdir()
    tables = dict(manifest.read())
    for key in ("flickr8k_photos", "flickr8k_text", "resnet18"):
        content = (tmp_path / "mirror" / tables[key]["file"]).read_bytes()
        tables[key] = tables[key] | {"sha256": hashlib.sha256(content).hexdigest()}
    monkeypatch.setattr(manifest, "read", lambda: tables)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("CS231N_MIRROR", f"http://127.0.0.1:{server.server_port}")
        yield tmp_path / "mirror"
        server.shutdown()


def test_flickr8k_downloads_once_into_its_standard_splits(mirror, cache, capsys):
    with pytest.raises(DataError, match="data fetch flickr8k"):
        load_coco_data()
    folder = fetch("flickr8k")
    report = capsys.readouterr().err
    assert "captions without a photo (1): '0.jpg.1'" in report and "no standard split (1): '5.jpg'" in report
    assert not list((cache / "downloads").iterdir())

    data = load_coco_data(splits=ALL)
    assert data["name"] == "flickr8k"
    assert data["train_image_idxs"].tolist() == [0, 0, 1, 1, 2, 2]
    assert decode_captions(data["val_captions"][0], data["idx_to_word"]) == "<START> dog <UNK> runs <END>"
    assert data["test_references"] == [[["dog", "4", "runs"]] * 2]
    shutil.rmtree(mirror)
    assert fetch("flickr8k") == folder


def test_archives_and_weights_that_the_user_has_need_no_download(mirror, monkeypatch):
    monkeypatch.setenv("CS231N_MIRROR", "not a URL")
    with pytest.raises(DataError, match="is not the model.safetensors"):
        fetch("resnet18", [mirror / "Flickr8k_text.zip"])
    fetch("flickr8k", sorted(mirror.iterdir()))
    assert len(load_split("train").features) == 3
    assert len(list(mirror.iterdir())) == 3


def test_half_of_flickr8k_is_refused(cache, tmp_path):
    photos, text = flickr_archives(tmp_path / "given")
    with pytest.raises(DataError, match="Flickr8k.token.txt is not among"):
        fetch("flickr8k", [photos])
    with pytest.raises(DataError, match="Found 0 readable photos"):
        fetch("flickr8k", [text])
    photos.write_bytes(photos.read_bytes()[:500])
    with pytest.raises(DataError, match="not a whole zip"):
        fetch("flickr8k", [photos, text])


def test_bad_photos_are_reported_and_the_rest_keep_their_own_features(cache, tmp_path, capsys):
    images = [{"id": "gone", "file_name": "gone.jpg"}, {"id": "mute", "file_name": "mute.jpg"}]
    notes = [
        {"image_id": key, "caption": text} for key, text in [("gone", "Lost"), (99, "Who?"), ("mute", "...")]
    ]
    source = coco_folder(tmp_path / "my photos", 6, images=images, annotations=notes)
    (source / "images" / "1.jpg").write_bytes(jpeg(1)[:-40])
    (source / "images" / "3.jpg").write_bytes(b"")
    folder = fetch("pets", [source])

    report, record = capsys.readouterr().err, (folder / "skipped.txt").read_text(encoding="utf-8")
    for name in ("1.jpg", "3.jpg", "gone.jpg", "mute.jpg", "image_id 99"):
        assert name in report and name in record
    features = features_by_caption("pets")
    assert sorted(features) == [f"photo number {k}" for k in (0, 2, 4, 5)]
    for caption, stored in features.items():
        own = describe_photo(source / "images" / f"{caption[-1]}.jpg", "pets")
        np.testing.assert_allclose(stored, own.features, atol=1e-4)

    part = load_split("val", "pets")
    own = describe_photo(source / "images" / f"{part.references[0][0][-1]}.jpg", "pets")
    assert part.grids.shape == (1, 49, 12)
    np.testing.assert_allclose(np.sqrt(part.grids[0]), np.sqrt(own.grid), atol=0.022)
    assert np.abs(part.photos[0] - own.photo.astype(int)).mean() < 5


def test_an_interrupted_preparation_carries_on_where_it_stopped(cache, tmp_path, monkeypatch):
    source = coco_folder(tmp_path / "photos", BATCH + 2)
    (source / "images" / "0.jpg").write_bytes(b"damaged before the interruption")
    grids, seen = Network.grids, []

    def interrupted_once(network, images):
        seen.append(len(images))
        if len(seen) == 3:
            raise KeyboardInterrupt
        return grids(network, images)

    monkeypatch.setattr(Network, "grids", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        fetch("resumed", [source])
    with pytest.raises(DataError, match="neither a set"):
        load_split("train", "resumed")
    resumed = fetch("resumed", [source])
    assert seen[3:] == [2]
    whole = fetch("whole", [source])
    for name in ("features.npy", "grids.npy", "skipped.txt"):
        assert (resumed / name).read_bytes() == (whole / name).read_bytes()
    assert not list(cache.glob("*.part"))


def test_a_set_is_never_replaced_by_another(cache, tmp_path):
    folder = fetch("pets", [coco_folder(tmp_path / "first")])
    assert fetch("pets", [tmp_path / "first"]) == folder
    with pytest.raises(DataError, match="prepared from other photos"):
        fetch("pets", [coco_folder(tmp_path / "second", 5)])
    assert len(features_by_caption("pets")) == 4


def test_namesakes_are_told_apart_by_folder_and_photos_stand_upright(cache, tmp_path, capsys):
    images = [{"id": 7, "file_name": "été\\0.jpg"}]
    source = coco_folder(
        tmp_path / "photos", images=images, annotations=[{"image_id": 7, "caption": "Un Été"}]
    )
    on_its_side = Image.Exif()
    on_its_side[0x0112] = 6
    (source / "été").mkdir()
    (source / "été" / "0.jpg").write_bytes(jpeg(7, exif=on_its_side))
    fetch("pets", [source])
    assert "names that fit several files (1): '0.jpg'" in capsys.readouterr().err
    parts = [load_split(split, "pets") for split in ALL]
    shapes = {refs[0][-1]: part.photos[k].shape for part in parts for k, refs in enumerate(part.references)}
    assert (shapes["été"], shapes["1"]) == ((40, 30, 3), (30, 40, 3))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"{", "not in COCO format"),
        (b"[1]", "not in COCO format"),
        (b'{"images": []}', "'annotations' is missing"),
        (b'{"images": [], "annotations": [{"image_id": 1, "caption": null}]}', "is not text"),
        (
            b'{"images": [{"id": 1, "file_name": "a"}, {"id": 1, "file_name": "b"}], "annotations": []}',
            "id 1",
        ),
        ('{"caption": "é"}'.encode("cp1252"), "Save it as UTF-8"),
    ],
)
def test_a_bad_caption_file_is_named(cache, tmp_path, content, message):
    source = coco_folder(tmp_path / "photos")
    (source / "captions.json").write_bytes(content)
    with pytest.raises(DataError, match=f"captions.json.*{message}"):
        fetch("pets", [source])


def test_other_bad_requests_are_explained(cache, tmp_path):
    source = coco_folder(tmp_path / "photos", 2)
    for name, sources, message in [
        ("My Pets", [source], "cannot name a set"),
        ("pets", [source / "images"], "no .json file"),
        ("pets", [source], "Found 2 readable photos"),
        ("pets", [], "no data set named"),
    ]:
        with pytest.raises(DataError, match=message):
            fetch(name, sources)
    with pytest.raises(DataError, match="There is no file"):
        describe_photo(tmp_path / "absent.jpg")
    with pytest.raises(DataError, match="cannot be read as a photo"):
        describe_photo(source / "captions.json")


@pytest.fixture
def handout(cache, tmp_path, monkeypatch):
    """A folder that an instructor prepared, and a student's empty cache."""
    folder = fetch("flickr8k", flickr_archives(tmp_path / "given"))
    monkeypatch.setenv("CS231N_DATA", str(tmp_path / "student"))
    return folder.rename(tmp_path / "week 7 data")


@pytest.mark.parametrize("zipped", [False, True])
def test_a_handed_out_folder_installs_without_the_network(handout, zipped):
    expected = load_split("train", handout)
    source = handout
    if zipped:
        source = Path(shutil.make_archive(handout, "zip", handout.parent, handout.name))
    assert fetch("flickr8k", [source]) == fetch("flickr8k", [source])
    installed = load_split("train")
    assert installed.references == expected.references
    np.testing.assert_array_equal(installed.grids[:], expected.grids[:])
    np.testing.assert_array_equal(installed.photos[2], expected.photos[2])


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("grids.npy", lambda old: old[:-1] + bytes([old[-1] ^ 1]), "damaged grids.npy"),
        ("thumbnails/1.jpg", None, "lacks 1 of its files"),
        ("index.json", lambda old: old[:200], "is damaged"),
        ("index.json", lambda old: old.replace(b'"format": 1', b'"format": 2'), "of format 2"),
        ("index.json", lambda old: old.replace(b"flickr8k", b"pets"), "set 'pets', not 'flickr8k'"),
    ],
)
def test_a_faulty_handout_installs_nothing(handout, tmp_path, file, change, message):
    if change:
        (handout / file).write_bytes(change((handout / file).read_bytes()))
    else:
        (handout / file).unlink()
    with pytest.raises(DataError, match=message):
        fetch("flickr8k", [handout])
    assert not list(tmp_path.glob("student/*"))
