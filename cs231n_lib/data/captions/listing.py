"""Which photo has which captions, from Flickr8k's text files or from COCO-format JSON."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath

from cs231n_lib.data.captions.sources import File
from cs231n_lib.data.captions.words import tokenize
from cs231n_lib.data.errors import DataError

FLICKR_CAPTIONS = "Flickr8k.token.txt"
FLICKR_SPLITS = {
    "train": "Flickr_8k.trainImages.txt",
    "val": "Flickr_8k.devImages.txt",
    "test": "Flickr_8k.testImages.txt",
}


@dataclass(frozen=True)
class Entry:
    name: str  # as the caption file gives it
    file: File
    captions: list[str]
    split: str | None  # None where the source has no splits


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    skipped: list[tuple[str, str]]  # (name, reason)

    def fingerprint(self) -> str:
        """A short text that changes when a name, caption, split or file size does."""
        facts = [(entry.name, entry.file.size, entry.captions, entry.split) for entry in self.entries]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def list_flickr8k(files: Sequence[File]) -> Listing:
    """List Flickr8k's photos in their standard splits."""
    by_name = {file.path.name: file for file in files}

    def lines(name: str) -> list[str]:
        if name not in by_name:
            raise DataError(
                f"{name} is not among the files given. Give both Flickr8k_Dataset.zip and Flickr8k_text.zip, "
                "each after its own --from, or a prepared folder."
            )
        return [line.strip() for line in _text(by_name[name]).splitlines() if line.strip()]

    captions = defaultdict(list)
    for line in lines(FLICKR_CAPTIONS):
        key, _, caption = line.partition("\t")
        captions[key.partition("#")[0]].append(caption)
    splits = {name: split for split, file in FLICKR_SPLITS.items() for name in lines(file)}
    listing = _pair({name: captions[name] for name in [*splits, *captions]}, files, splits)
    spare = [(entry.name, "photos in no standard split") for entry in listing.entries if entry.split is None]
    return Listing([entry for entry in listing.entries if entry.split], listing.skipped + spare)


def list_coco(files: Sequence[File]) -> Listing:
    """List the photos of every JSON file with "caption" in its name or, failing that, of every JSON file."""
    every = [file for file in files if file.path.suffix.lower() == ".json"]
    # COCO's own archive also holds hundreds of megabytes of object outlines.
    chosen = [file for file in every if "caption" in file.path.name.lower()] or every
    if not chosen:
        raise DataError(
            "There is no .json file of COCO-format captions among the files given. "
            "Give a folder or a .zip that has one, or name the file after another --from."
        )
    captions: dict[str, list[str]] = defaultdict(list)
    unlisted = []
    for file in chosen:
        names, annotations = _read_coco(file)
        for name in names.values():
            captions.setdefault(name, [])
        for image_id, caption in annotations:
            if image_id in names:
                captions[names[image_id]].append(caption)
            else:
                unlisted.append((f"image_id {image_id}", "captions without a photo"))
    listing = _pair(dict(sorted(captions.items())), files, {})
    return Listing(listing.entries, listing.skipped + list(dict.fromkeys(unlisted)))


def _read_coco(file: File) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Return the file name of each image id, and each caption with its image id."""
    try:
        content = json.loads(_text(file))
        images = [(str(image["id"]), image["file_name"]) for image in content["images"]]
        annotations = [(str(note["image_id"]), note["caption"]) for note in content["annotations"]]
        if not all(isinstance(text, str) for _, text in images + annotations):
            raise ValueError("a file_name or caption is not text")
        names = dict(images)
        if clash := [image_id for image_id, name in images if names[image_id] != name]:
            raise ValueError(f"two images have the id {clash[0]}")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else error
        raise DataError(
            f'{file.path} is not in COCO format ({fault}). It needs "images", each with "id" and '
            '"file_name", and "annotations", each with "image_id" and "caption".'
        ) from None
    return names, annotations


def _text(file: File) -> str:
    try:
        return file.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise DataError(f"{file.path} is not UTF-8 text. Save it as UTF-8.") from None


def _pair(captions: Mapping[str, list[str]], files: Iterable[File], splits: Mapping[str, str]) -> Listing:
    """Find each name's file. Where several have its last part, its folders must tell them apart."""
    namesakes = defaultdict(list)
    for file in files:
        namesakes[file.path.name].append(file)
    entries, skipped = [], []
    for name, texts in captions.items():
        path = PurePosixPath(PureWindowsPath(name).as_posix())
        found = namesakes.get(path.name, [])
        if len(found) > 1:
            found = [file for file in found if file.path.parts[-len(path.parts) :] == path.parts] or found
        worded = [text for text in texts if tokenize(text)]
        if not worded:
            skipped.append((name, "photos without a caption"))
        elif not found:
            skipped.append((name, "captions without a photo"))
        elif len(found) > 1:
            skipped.append((name, "names that fit several files"))
        else:
            entries.append(Entry(name, found[0], worded, splits.get(name)))
    return Listing(entries, skipped)
