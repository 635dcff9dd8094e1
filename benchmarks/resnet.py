"""ResNet-18 on the fast layers beside PyTorch: how closely they agree, and how fast they are.

Run `cs231n data fetch resnet18` once, then, from the repository's root: python -m benchmarks.resnet
"""

import statistics
import time
from collections.abc import Callable, Mapping

import numpy as np
import torch
from safetensors.numpy import load_file
from torch.nn import functional

from cs231n_lib.data.resnet18 import weights_path
from cs231n_lib.pretrained.network import BATCH
from cs231n_lib.pretrained.resnet import build_resnet18, load_resnet18

REPEATS = 7


def torch_features(tensors: Mapping[str, torch.Tensor], x: torch.Tensor) -> torch.Tensor:
    """The pooled features in PyTorch, with the batch norms left as layers of their own."""

    def conv(x: torch.Tensor, name: str, norm: str, stride: int = 1) -> torch.Tensor:
        w = tensors[f"{name}.weight"]
        mean, var, gamma, beta = (
            tensors[f"{norm}.{key}"] for key in ("running_mean", "running_var", "weight", "bias")
        )
        out = functional.conv2d(x, w, stride=stride, padding=w.shape[2] // 2)
        return functional.batch_norm(out, mean, var, gamma, beta)

    x = functional.max_pool2d(conv(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for name in (f"layer{layer}.{block}" for layer in range(1, 5) for block in range(2)):
        stride = 2 if f"{name}.downsample.0.weight" in tensors else 1
        main = conv(conv(x, f"{name}.conv1", f"{name}.bn1", stride).relu(), f"{name}.conv2", f"{name}.bn2")
        x = (main + (x if stride == 1 else conv(x, f"{name}.downsample.0", f"{name}.downsample.1", 2))).relu()
    return x.mean((2, 3))


def torch_gradient(
    arrays: Mapping[str, np.ndarray], X: np.ndarray, dscores: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return PyTorch's scores and its gradient with respect to X."""
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    x = torch.tensor(X, requires_grad=True)
    scores = functional.linear(torch_features(tensors, x), tensors["fc.weight"], tensors["fc.bias"])
    (dX,) = torch.autograd.grad(scores, x, torch.from_numpy(dscores))
    return scores.detach().numpy(), dX.numpy()


def median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])  # the first run warms up


def main() -> None:
    model = load_resnet18()
    arrays = load_file(weights_path())
    rng = np.random.default_rng(0)
    photos = rng.integers(0, 256, (BATCH, 224, 224, 3), np.uint8)
    X, dscores = model.preprocess(photos[:1]), rng.standard_normal((1, 1000), np.float32)

    print("Largest difference from PyTorch, relative to the largest value")
    for dtype in (np.float64, np.float32):
        cast = {name: array.astype(dtype) for name, array in arrays.items()}
        network = build_resnet18(cast)
        scores, cache = network.forward(X)
        ours = scores, network.backward(dscores, cache)
        theirs = torch_gradient(cast, X.astype(dtype), dscores.astype(dtype))
        errors = [np.abs(a - b).max() / np.abs(b).max() for a, b in zip(ours, theirs, strict=True)]
        print(f"  {dtype.__name__}: scores {errors[0]:.1e}, input gradient {errors[1]:.1e}")

    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    races = {
        f"features of {BATCH} photos, preprocessing included": (
            lambda: model.features(photos),
            lambda: torch_features(tensors, torch.from_numpy(model.preprocess(photos))),
        ),
        "scores and input gradient of one photo": (
            lambda: model.backward(dscores, model.forward(X)[1]),
            lambda: torch_gradient(arrays, X, dscores),
        ),
    }
    print(
        f"Median of {REPEATS} runs at 224 x 224; PyTorch {torch.__version__}, {torch.get_num_threads()} "
        "threads"
    )
    for name, contestants in races.items():
        numpy_time, torch_time = map(median_seconds, contestants)
        times = f"NumPy {1000 * numpy_time:.0f} ms, PyTorch {1000 * torch_time:.0f} ms"
        print(f"  {name}: {times} ({torch_time / numpy_time:.2f} times PyTorch's speed)")


if __name__ == "__main__":
    main()
