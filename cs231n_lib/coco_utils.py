"""Photos with captions, for the captioning notebooks: Flickr8k, the built-in scenes, or your own set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cs231n_lib.data.cache import cache_root
from cs231n_lib.data.captions.prepared import folder_of, is_name, read_split
from cs231n_lib.data.captions.split import SPLITS, CaptionSplit
from cs231n_lib.data.captions.words import common_words, encode_captions, tokenize
from cs231n_lib.data.errors import DataError
from cs231n_lib.workspace import data_choice

__all__ = [
    "Described",
    "decode_captions",
    "describe_photo",
    "load_coco_data",
    "load_split",
    "sample_coco_minibatch",
    "tokenize",
]


def load_coco_data(
    base_dir: str | Path | None = None, max_train: int | None = None, splits: Sequence[str] = ("train", "val")
) -> dict[str, Any]:
    """Load a set of captioned photos. This never downloads.

    `base_dir` is the name or the folder of a prepared set. By default it is Flickr8k or the built-in scenes,
    as the workspace says. `max_train` keeps that many training captions, the same ones every time.

    The dict has "name", "idx_to_word" (a list), "word_to_idx" and, for each of the splits:

        train_captions    int32 (M, T): <START>, up to 20 words, <END>, and <NULL> to fill the row
        train_image_idxs  (M,): the photo that each caption describes
        train_features    float32 (N, D): one vector for each photo
        train_grids       acts as float32 (N, cells, D): a vector for each part of each photo, row by row
        train_references  for each photo, its captions as lists of words, uncut and with no <UNK>
        train_photos      train_photos[i] is a uint8 image (H, W, 3)
    """
    if max_train is not None and max_train < 1:
        raise ValueError(f"max_train must be at least 1, or None for all, not {max_train}.")
    loaded = {split: load_split(split, base_dir) for split in dict.fromkeys(["train", *splits])}
    captions = {
        split: [words for photo in part.references for words in photo] for split, part in loaded.items()
    }
    idx_to_word = common_words(captions["train"])
    word_to_idx = {word: index for index, word in enumerate(idx_to_word)}
    data: dict[str, Any] = {
        "name": loaded["train"].name,
        "idx_to_word": idx_to_word,
        "word_to_idx": word_to_idx,
    }
    for split in splits:
        part = loaded[split]
        image_idxs = np.repeat(np.arange(len(part.references)), [len(photo) for photo in part.references])
        kept = np.arange(len(image_idxs))
        if split == "train" and max_train is not None:
            kept = np.sort(np.random.RandomState(0).permutation(kept)[:max_train])
        data |= {
            f"{split}_captions": encode_captions([captions[split][index] for index in kept], word_to_idx),
            f"{split}_image_idxs": image_idxs[kept],
            f"{split}_features": part.features,
            f"{split}_grids": part.grids,
            f"{split}_references": part.references,
            f"{split}_photos": part.photos,
        }
    return data


def load_split(split: str, base_dir: str | Path | None = None) -> CaptionSplit:
    """Load the features, grids, references and photos of "train", "val" or "test", without a vocabulary."""
    if split not in SPLITS:
        raise ValueError(f"The split must be 'train', 'val' or 'test', not {split!r}.")
    chosen = _chosen(base_dir)
    if chosen == "shapes":
        from cs231n_lib.data.captions.builtin import read_scenes

        return read_scenes(split)
    if isinstance(chosen, str) and is_name(chosen) and folder_of(chosen).is_dir():
        return read_split(folder_of(chosen), split)
    if chosen == "flickr8k":
        raise DataError(
            f"Flickr8k is not in {cache_root()} yet. Run: python -m autograder data fetch flickr8k"
        )
    if not Path(chosen).expanduser().is_dir():
        raise DataError(
            f"'{chosen}' is neither a set in {cache_root()} nor a folder. "
            "To prepare a set, run: python -m autograder data fetch NAME --from FOLDER"
        )
    return read_split(Path(chosen).expanduser().resolve(), split)


def _chosen(base_dir: str | Path | None) -> str | Path:
    return base_dir or ("flickr8k" if data_choice() == "real" else "shapes")


def sample_coco_minibatch(
    data: Mapping[str, Any], batch_size: int = 100, split: str = "train"
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return random captions (batch_size, T), and their photos' features (batch_size, D) and numbers."""
    picks = np.random.randint(len(data[f"{split}_captions"]), size=batch_size)
    image_idxs = data[f"{split}_image_idxs"][picks]
    return data[f"{split}_captions"][picks], data[f"{split}_features"][image_idxs], image_idxs


def decode_captions(captions: np.ndarray, idx_to_word: Sequence[str] | Mapping[int, str]) -> Any:
    """Turn word numbers (T,) into a string, or (N, T) into a list of strings.

    A string stops after the first <END>, and leaves out <NULL>.
    """
    if np.ndim(captions) > 1:
        return [decode_captions(row, idx_to_word) for row in captions]
    words = [idx_to_word[int(index)] for index in captions]
    if "<END>" in words:
        words = words[: words.index("<END>") + 1]
    return " ".join(word for word in words if word != "<NULL>")


@dataclass(frozen=True)
class Described:
    features: np.ndarray  # float32 (D,)
    grid: np.ndarray  # float32 (cells, D)
    photo: np.ndarray  # uint8 (H, W, 3), shrunk for display


def describe_photo(path: str | Path, base_dir: str | Path | None = None) -> Described:
    """Compute the features of a photo of your own, with the network that made those of the set `base_dir`."""
    from cs231n_lib import pretrained
    from cs231n_lib.data.captions.photos import read_photo, thumbnail

    photo = read_photo(path)
    network = pretrained.load_scene_net() if _chosen(base_dir) == "shapes" else pretrained.load_resnet18()
    grid = network.grids([photo])[0]
    return Described(grid.mean(axis=0), grid, np.asarray(thumbnail(photo)))
