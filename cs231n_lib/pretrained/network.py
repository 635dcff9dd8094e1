"""A trained network with frozen weights, which can be run to any layer and back to the image."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from cs231n_lib import fast_layers
from cs231n_lib.pretrained.blocks import Backward, Block, chain

BATCH = 16  # photos at a time: more are no faster, and take more memory


@dataclass(frozen=True)
class Network:
    """Its layers are "stem" and "layer1" to "layer4" (N, C, H, W), "pool" (N, C), "scores" (N, classes)."""

    name: str
    layers: dict[str, Block]
    class_names: tuple[str, ...]
    size: int  # the side of the images that it was trained on; it accepts others too
    mean: np.ndarray  # of red, green and blue, from 0 to 1
    std: np.ndarray  # its dtype is the network's

    def forward(
        self, X: np.ndarray, start: str | None = None, end: str | None = None
    ) -> tuple[np.ndarray, Backward]:
        """Run the layers from `start` to `end`, both included, and return (out, cache).

        By default X is a batch of preprocessed images (N, 3, H, W), and out holds the scores (N, classes).
        """
        names = list(self.layers)
        for name in (start, end):
            if name is not None and name not in names:
                raise ValueError(f"{self.name} has no layer {name!r}. Its layers are {', '.join(names)}.")
        wanted = names[names.index(start or names[0]) : names.index(end or names[-1]) + 1]
        if not wanted:
            raise ValueError(f"The layer {start!r} comes after {end!r}, so there is nothing to run.")
        if wanted[0] == names[0] and (X.ndim != 4 or X.shape[1] != 3):
            raise ValueError(f"Images must have shape (N, 3, H, W), not {X.shape}: see Network.preprocess.")
        out, backward = chain(*(self.layers[name] for name in wanted))(np.asarray(X, self.std.dtype))
        shape = out.shape

        def cache(dout: np.ndarray) -> np.ndarray:
            if dout.shape != shape:
                raise ValueError(f"dout must have the shape of the output, {shape}, not {dout.shape}.")
            return backward(dout)

        return out, cache

    def backward(self, dout: np.ndarray, cache: Backward) -> np.ndarray:
        """Given the gradient of some number with respect to forward's out, return it with respect to X."""
        return cache(np.asarray(dout, self.std.dtype))

    def preprocess(self, images: Iterable[np.ndarray], size: int | None = None) -> np.ndarray:
        """Stretch uint8 images (H, W, 3) to squares, and return the network's input (N, 3, size, size)."""
        side = size or self.size
        squares = [Image.fromarray(image).resize((side, side), Image.Resampling.BICUBIC) for image in images]
        pixels = np.array(squares, self.std.dtype) / 255
        return ((pixels - self.mean) / self.std).transpose(0, 3, 1, 2)

    def deprocess(self, X: np.ndarray) -> np.ndarray:
        """Turn the network's input (N, 3, H, W) back into uint8 images (N, H, W, 3)."""
        pixels = X.transpose(0, 2, 3, 1) * self.std + self.mean
        return np.rint(255 * pixels.clip(0, 1)).astype(np.uint8)

    def clip(self, X: np.ndarray) -> np.ndarray:
        """Return the nearest input whose pixels all lie between black and white."""
        black, white = -self.mean / self.std, (1 - self.mean) / self.std
        return X.clip(black[:, None, None], white[:, None, None])

    def grids(self, images: Iterable[np.ndarray], size: int | None = None) -> np.ndarray:
        """Return the last feature maps of uint8 images as (N, cells, C), with the cells row by row."""
        maps = self.preprocess(images, size)
        with fast_layers.shared_cores():
            for name in list(self.layers)[:-2]:
                maps = self.layers[name](maps)[0]  # layer by layer, so that no cache outlives its layer
        return maps.reshape(*maps.shape[:2], -1).transpose(0, 2, 1)

    def features(self, images: np.ndarray, size: int | None = None) -> np.ndarray:
        """Return the pooled features (N, C) of any number of uint8 images (N, H, W, 3)."""
        batches = (images[first : first + BATCH] for first in range(0, len(images), BATCH))
        return np.concatenate([self.grids(batch, size).mean(axis=1) for batch in batches])
