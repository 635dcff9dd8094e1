import hashlib

import pytest

from cs231n_lib.data import DataError
from cs231n_lib.data.download import ATTEMPTS, CHUNK, download

BODY = hashlib.shake_128(b"body").digest(10 * CHUNK + 5)
FILES = {"/a.bin": BODY}
DOWN = [("status", 503)] * ATTEMPTS


@pytest.fixture
def sources(write_manifest, cache):
    def use(*servers):
        urls = [f"{server.url}/a.bin" for server in servers]
        write_manifest({"a": {"file": "a.bin", "urls": urls, "sha256": hashlib.sha256(BODY).hexdigest()}})

    return use


def kept(cache):
    return sorted(path.name for path in (cache / "downloads").iterdir())


def test_a_file_is_downloaded_once_with_a_progress_bar(serve, sources, cache, capsys):
    sources(server := serve(FILES))
    assert download("a").read_bytes() == BODY
    assert "a.bin from 127.0.0.1" in capsys.readouterr().err
    assert download("a") == cache / "downloads" / "a.bin"
    assert len(server.requests) == 1


def test_any_number_of_cuts_is_survived_while_there_is_progress(serve, sources):
    sources(server := serve(FILES, [("cut", CHUNK)] * 7))
    assert download("a").read_bytes() == BODY
    assert [asked for _, asked in server.requests] == [None] + [f"bytes={k * CHUNK}-" for k in range(1, 8)]


def test_a_later_run_resumes(serve, sources, cache):
    sources(server := serve(FILES, [("cut", 3 * CHUNK), *DOWN]))
    with pytest.raises(DataError, match="answered 503.*again to resume"):
        download("a")
    assert "a.bin" not in kept(cache)
    assert download("a").read_bytes() == BODY
    assert server.requests[-1][1] == f"bytes={3 * CHUNK}-"


@pytest.mark.parametrize("left", [BODY, b"x" * CHUNK, BODY + b"more"], ids=["whole", "damaged", "too long"])
def test_whatever_an_earlier_run_left_the_result_is_right(serve, sources, cache, left):
    sources(serve(FILES, [("cut", CHUNK), *DOWN]))
    with pytest.raises(DataError):
        download("a")
    next((cache / "downloads").glob("*.part")).write_bytes(left)
    assert download("a").read_bytes() == BODY


def test_a_server_that_cannot_resume_sends_it_all_again(serve, sources):
    sources(serve(FILES, [("cut", 4 * CHUNK)], ranges=False))
    assert download("a").read_bytes() == BODY


def test_a_server_that_never_gets_further_is_given_up(serve, sources):
    sources(server := serve(FILES, [("cut", CHUNK)] * 50, ranges=False))
    with pytest.raises(DataError, match="was cut"):
        download("a")
    assert len(server.requests) == 1 + ATTEMPTS


def test_a_wrong_checksum_leaves_nothing(serve, sources, cache):
    sources(serve({"/a.bin": BODY[::-1]}))
    with pytest.raises(DataError, match="wrong checksum"):
        download("a")
    assert kept(cache) == []


def test_a_damaged_earlier_download_is_replaced(serve, sources):
    sources(serve(FILES))
    download("a").write_bytes(b"damaged")
    assert download("a").read_bytes() == BODY


def test_sources_are_tried_in_order_and_their_bytes_never_mixed(serve, sources, cache):
    missing, wrong = serve({}), serve({"/a.bin": b"<html>Sign in</html>"})
    stalled = serve({"/a.bin": BODY[::-1]}, [("cut", CHUNK), *DOWN])
    moved, unused = serve({"/a.bin": "/b.bin", "/b.bin": BODY}), serve(FILES)
    sources(missing, wrong, stalled, moved, unused)
    assert download("a").read_bytes() == BODY
    assert (len(missing.requests), unused.requests) == (1, [])
    assert moved.requests == [("/a.bin", None), ("/b.bin", None)]
    assert kept(cache) == ["a.bin"]


def test_a_mirror_replaces_every_source(serve, sources, monkeypatch):
    sources(listed := serve(FILES))
    mirror = serve({"/course/a.bin": BODY})
    monkeypatch.setenv("CS231N_MIRROR", f"{mirror.url}/elsewhere")
    with pytest.raises(DataError, match="answered 404"):
        download("a")
    monkeypatch.setenv("CS231N_MIRROR", f"{mirror.url}/course/")
    assert download("a").read_bytes() == BODY
    assert listed.requests == []


def test_a_mirror_must_be_a_url(serve, sources, monkeypatch, tmp_path):
    sources(serve(FILES))
    monkeypatch.setenv("CS231N_MIRROR", str(tmp_path))
    with pytest.raises(DataError, match="CS231N_MIRROR must be a URL"):
        download("a")
