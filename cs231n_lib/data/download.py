"""Downloads that survive a slow or unreliable host: resumed, checked, and tried source by source."""

import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import requests
from tqdm import tqdm

from cs231n_lib.data import manifest
from cs231n_lib.data.cache import cache_root
from cs231n_lib.data.errors import DataError

TIMEOUT = 30  # seconds of silence after which a connection counts as cut
ATTEMPTS = 3  # in a row that bring nothing new, before a source is given up
PAUSE = 1.0  # seconds to wait after such an attempt
CHUNK = 1 << 14  # small, because a cut loses the chunk that it interrupts


def download(key: str, verify: Callable[[Path], None] | None = None) -> Path:
    """Download the file that the manifest lists under `key`, and return its path in the cache.

    The file must have the manifest's `sha256`, if there is one, and pass `verify`, which raises
    DataError to reject it. CS231N_MIRROR, a base URL, replaces all of the manifest's addresses.
    """
    entry = manifest.read()[key]
    target = cache_root() / "downloads" / entry["file"]
    target.parent.mkdir(parents=True, exist_ok=True)

    def check(path: Path) -> None:
        if "sha256" in entry and file_sha256(path) != entry["sha256"]:
            raise DataError("the file has the wrong checksum")
        if verify:
            verify(path)

    if target.exists():
        try:
            check(target)
            return target
        except DataError:
            target.unlink()

    mirror = os.environ.get("CS231N_MIRROR", "").strip().rstrip("/")
    if mirror and not mirror.lower().startswith(("http://", "https://")):
        raise DataError(f"CS231N_MIRROR must be a URL that starts with http:// or https://, not {mirror!r}.")
    failures = []
    for url in [f"{mirror}/{entry['file']}"] if mirror else entry["urls"]:
        # Mirrors pack the same data into different bytes, so each address has its own partial file.
        partial = target.with_name(f"{target.name}.{hashlib.sha256(url.encode()).hexdigest()[:8]}.part")
        try:
            _receive_checked(url, partial, check)
        except DataError as error:
            failures.append(f"{urlsplit(url).hostname}: {error}")
            continue
        partial.replace(target)
        for abandoned in target.parent.glob(f"{target.name}.*.part"):
            abandoned.unlink()
        return target
    raise DataError(
        f"Could not download {entry['file']} ({'; '.join(failures)}). Run the command again to resume, "
        "set CS231N_MIRROR to another source, or give it a copy that you already have."
    )


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _receive_checked(url: str, partial: Path, check: Callable[[Path], None]) -> None:
    inherited = partial.exists()
    _receive(url, partial)
    try:
        check(partial)
    except DataError:
        partial.unlink()
        if not inherited:
            raise
        _receive_checked(url, partial, check)  # the fault may lie in what an earlier run left


def _receive(url: str, partial: Path) -> None:
    """Complete `partial`, reconnecting for as long as that makes progress."""
    furthest, fruitless = _size(partial), 0
    while True:
        try:
            return _continue(url, partial)
        except requests.HTTPError as error:
            status = error.response.status_code
            reason = f"the server answered {status}"
            if status < 500 and status not in (408, 429):
                raise DataError(reason) from None
        except requests.exceptions.SSLError:
            reason = "no secure connection could be made"
        except requests.RequestException:
            reason = "the connection failed or was cut"
        if _size(partial) > furthest:
            furthest, fruitless = _size(partial), 0
            continue
        fruitless += 1
        if fruitless == ATTEMPTS:
            raise DataError(reason)
        time.sleep(PAUSE)


def _continue(url: str, partial: Path) -> None:
    """Make one request for the bytes that `partial` lacks."""
    start = _size(partial)
    # Offsets count the file's own bytes, so the server must not compress them for the journey.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        if start and response.status_code == 416:
            return  # nothing lies beyond what we have
        response.raise_for_status()
        if response.status_code != 206:
            start = 0  # this server cannot resume, and is sending the whole file
        length = response.headers.get("Content-Length", "")
        total = start + int(length) if length.isdecimal() else None
        label = f"{Path(urlsplit(url).path).name} from {urlsplit(url).hostname}"
        with (
            partial.open("r+b" if start else "wb") as file,
            tqdm(desc=label, total=total, initial=start, unit="B", unit_scale=True, leave=False) as bar,
        ):
            file.seek(start)
            for chunk in response.iter_content(CHUNK):
                bar.update(file.write(chunk))
        if total is not None and _size(partial) < total:
            raise requests.ConnectionError  # urllib3 notices a short body only from version 2


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
