"""The built-in scenes as a set of captioned photos."""

import zlib
from pathlib import Path

import numpy as np

from cs231n_lib.data import shapes
from cs231n_lib.data.cache import cached_arrays
from cs231n_lib.data.captions.split import CaptionSplit, Grids, pack_grids
from cs231n_lib.data.scenes import scene_captions

COUNTS = {"train": 3000, "val": 500, "test": 500}  # the first scenes of each split
# Named here, not imported, so that reading stored features needs neither Pillow nor safetensors.
WEIGHTS = Path(__file__).parents[2] / "pretrained" / "scene_net.safetensors"


def read_scenes(split: str) -> CaptionSplit:
    """Return a split, computing its features the first time."""
    count = COUNTS[split]
    images = shapes.load(split)[0][:count]
    version = zlib.crc32(WEIGHTS.read_bytes())
    arrays = cached_arrays(f"{shapes.NAME}-captions-{version:08x}-{split}-{count}", lambda: _describe(images))
    references = [[caption.split() for caption in scene] for scene in scene_captions(split)[:count]]
    grids = Grids(arrays["grids"], np.arange(count))
    return CaptionSplit("shapes", np.array(arrays["features"]), grids, references, images)


def _describe(images: np.ndarray) -> dict[str, np.ndarray]:
    from cs231n_lib.pretrained.scene_net import load_scene_net

    network = load_scene_net()
    grids = np.concatenate([network.grids(batch) for batch in np.array_split(images, len(images) // 100)])
    return {"features": grids.mean(axis=1), "grids": pack_grids(grids)}
