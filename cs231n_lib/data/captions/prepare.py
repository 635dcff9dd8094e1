"""From the user's photos and captions, or a handed-out folder, to a prepared set in the cache."""

import hashlib
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from cs231n_lib.data import resnet18
from cs231n_lib.data.captions.extract import PROGRESS, extract
from cs231n_lib.data.captions.handout import find_handout, install
from cs231n_lib.data.captions.listing import Entry, Listing, list_coco
from cs231n_lib.data.captions.prepared import ARRAYS, INDEX, Index, Photo, folder_of, is_name, open_prepared
from cs231n_lib.data.captions.sources import File, open_sources
from cs231n_lib.data.captions.split import SPLITS
from cs231n_lib.data.download import file_sha256
from cs231n_lib.data.errors import DataError
from cs231n_lib.pretrained.resnet import load_resnet18


def prepare(
    name: str, sources: Sequence[Path], list_photos: Callable[[Sequence[File]], Listing] = list_coco
) -> Path:
    """Prepare the captioned photos in `sources` under `name`, and return their folder in the cache."""
    if not is_name(name):
        raise DataError(f"{name!r} cannot name a set. Use up to 40 lower-case letters, digits, - and _.")
    folder = folder_of(name)
    with open_sources(sources) as files:
        if handout := find_handout(name, files):
            if not _is_there(folder, handout[0].source):
                install(*handout, folder)
        else:
            listing = list_photos(files)
            if not _is_there(folder, listing.fingerprint()):
                _build(name, listing, folder, [source for source in sources if source.name == resnet18.FILE])
    return folder


def _is_there(folder: Path, source: str) -> bool:
    """Whether the folder holds this set. Another one, which may have taken hours, is never replaced."""
    if not folder.exists():
        return False
    if open_prepared(folder)[0].source != source:
        raise DataError(
            f"{folder} was prepared from other photos or captions. Delete that folder to replace it, "
            "or choose another name."
        )
    return True


def _build(name: str, listing: Listing, folder: Path, weights: Sequence[Path]) -> None:
    _report(listing.skipped)
    _assign_splits(
        dict(enumerate(listing.entries))
    )  # if there are too few photos, say so before the long part
    resnet18.prepare(weights)
    source = listing.fingerprint()
    unfinished = folder.with_name(f"{folder.name}.{source}.part")
    damaged = extract([entry.file for entry in listing.entries], load_resnet18(), unfinished)

    unreadable = [
        (listing.entries[row].name, "photos that are damaged or too large") for row in sorted(damaged)
    ]
    _report(unreadable)
    photos = _assign_splits({row: entry for row, entry in enumerate(listing.entries) if row not in damaged})
    checksums = {key: file_sha256(unfinished / f"{key}.npy") for key in ARRAYS}
    (unfinished / INDEX).write_text(Index(name, source, checksums, photos).to_json(), encoding="utf-8")
    lines = [f"{reason}: {photo!r}\n" for photo, reason in listing.skipped + unreadable]
    (unfinished / "skipped.txt").write_text("".join(lines), encoding="utf-8")
    unfinished.rename(folder)
    (folder / PROGRESS).unlink()
    for abandoned in folder.parent.glob(f"{folder.name}.*.part"):
        shutil.rmtree(abandoned)
    sizes = ", ".join(f"{sum(photo.split == split for photo in photos):,} {split}" for split in SPLITS)
    print(f"Photos: {sizes}." + " skipped.txt lists those left out." * bool(lines), file=sys.stderr)


def _assign_splits(entries: dict[int, Entry]) -> list[Photo]:
    """Keep the source's splits. Without any, "val" and "test" get a tenth each, alike on every machine."""
    shuffled = sorted(entries, key=lambda row: hashlib.sha256(ascii(entries[row].name).encode()).digest())
    tenth = max(1, len(entries) // 10)
    held_out = dict(zip(shuffled, ["val"] * tenth + ["test"] * tenth, strict=False))
    photos = [
        Photo(entry.name, row, entry.split or held_out.get(row, "train"), entry.captions)
        for row, entry in entries.items()
    ]
    if {photo.split for photo in photos} != set(SPLITS):
        raise DataError(
            f"Found {len(photos):,} readable photos with captions, but train, val and test each need one at "
            "least. Give the photos as well as the captions, each folder or .zip after its own --from."
        )
    return photos


def _report(skipped: list[tuple[str, str]]) -> None:
    by_reason = defaultdict(list)
    for name, reason in skipped:
        by_reason[reason].append(name)
    for reason, names in by_reason.items():
        examples = ", ".join(map(repr, names[:3])) + ", ..." * (len(names) > 3)
        print(f"Skipped {reason} ({len(names):,}): {examples}", file=sys.stderr)
