"""Time data loading, HOG, kNN and beam search at a notebook's size and at ten times it.

    CS231N_DATASET=real python -m benchmarks.library

It needs models/captioner.npz, which the notebook 3_captioning saves.
"""

import time
import tracemalloc
from collections.abc import Callable

import numpy as np

from cs231n_lib import workspace
from cs231n_lib.classifiers.k_nearest_neighbor import KNearestNeighbor
from cs231n_lib.coco_utils import load_split
from cs231n_lib.data import load_images
from cs231n_lib.data_utils import get_CIFAR10_data
from cs231n_lib.features import hog_colour
from cs231n_lib.saved.captioner import captioner_of
from cs231n_lib.saved.format import load

Work = Callable[[], object]


def repeated(array: np.ndarray, count: int) -> np.ndarray:
    return array[np.arange(count) % len(array)]


def hog(count: int) -> Work:
    images = repeated(load_images("train")[0], count)
    return lambda: hog_colour(images)


def knn(count: int) -> Work:
    images, labels = load_images("train")
    rows = images.reshape(len(images), -1)
    classifier = KNearestNeighbor()
    classifier.train(repeated(rows, count).astype(np.float64), repeated(labels, count))
    queries = rows[-500:].astype(np.float64)
    return lambda: classifier.predict(queries, k=5)


def beam_search(count: int) -> Work:
    captioner = captioner_of(load(workspace.MODELS / "captioner.npz"))
    features = repeated(load_split("train").features, count)
    return lambda: captioner.describe(features)


JOBS: dict[str, tuple[int, Callable[[int], Work]]] = {
    "load_images": (4_900, lambda count: lambda: load_images("train", count)),
    "get_CIFAR10_data": (4_900, lambda count: lambda: get_CIFAR10_data(count)),
    "HOG and hue": (5_000, hog),
    "kNN of 500 images": (5_000, knn),
    "beam search": (1_000, beam_search),
}


def main() -> None:
    for name, (usual, prepare) in JOBS.items():
        cells = []
        for count in (usual, 10 * usual):
            work = prepare(count)
            tracemalloc.start()
            work()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            start = time.perf_counter()
            work()
            cells.append(f"{count:8,} images {time.perf_counter() - start:6.2f} s {peak / 2**20:5.0f} MB")
        print(f"{name:<20}", *cells, flush=True)


if __name__ == "__main__":
    main()
