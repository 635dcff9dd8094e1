"""Time the fast layers and a training step of a deep ConvNet beside PyTorch, on the same threads.

    python -m benchmarks.layers [--threads N] [--rounds N]

A ratio above 1 means that ours is faster. PyTorch runs in both of its memory layouts, and the quicker counts.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.nn import functional

from cs231n_lib import fast_layers, layer_utils, optim
from cs231n_lib.convnet import Affine, BatchNorm, Conv, ConvNet, MaxPool, ReLU
from cs231n_lib.convnet.specs import Layer

Run = Callable[[], Any]
ROW = "{:<52}{:>9}{:>14}{:>15}{:>8}"
LAYOUTS = (torch.contiguous_format, torch.channels_last)
HALVE = {"pool_height": 2, "pool_width": 2, "stride": 2}

# Batch, channels, image size, filters, kernel, stride.
POOLED = [
    (50, 3, 32, 32, 7, 1),
    (64, 3, 32, 32, 3, 1),
    (64, 32, 16, 64, 3, 1),
    (64, 64, 8, 128, 3, 1),
    (128, 128, 4, 192, 3, 1),
    (32, 32, 16, 32, 5, 1),
    (16, 64, 28, 64, 3, 1),
    (100, 1, 28, 16, 5, 1),
]
PLAIN = [(64, 64, 8, 64, 3, 1), (64, 64, 16, 128, 3, 2), (64, 128, 8, 64, 1, 1), (8, 3, 160, 64, 7, 2)]


def block(filters: int, pool: bool = False) -> list[Layer]:
    return [Conv(filters), *([MaxPool()] if pool else []), BatchNorm(), ReLU()]


# The reference design of the notebook 6_train_your_own.
DESIGN = [
    *block(32, pool=True),
    *block(64, pool=True),
    *block(96),
    *block(160, pool=True),
    *block(160),
    MaxPool(4),
    Affine(10),
]


def convolution(shape: tuple[int, ...], pooled: bool) -> list[Run]:
    """Ours and PyTorch's forward and backward pass. Each returns the output and all three gradients."""
    N, C, size, F, kernel, stride = shape
    rng = np.random.default_rng(0)
    x = rng.standard_normal((N, size, size, C), np.float32).transpose(0, 3, 1, 2)
    w, b = rng.standard_normal((F, C, kernel, kernel), np.float32), rng.standard_normal(F, np.float32)
    side = size // stride // (2 if pooled else 1)
    dout = rng.standard_normal((N, side, side, F), np.float32).transpose(0, 3, 1, 2)
    conv_param = {"stride": stride, "pad": kernel // 2}

    def ours() -> Any:
        if pooled:
            out, cache = layer_utils.conv_relu_pool_forward(x, w, b, conv_param, HALVE)
            return out, *layer_utils.conv_relu_pool_backward(dout, cache)
        out, cache = fast_layers.conv_forward_fast(x, w, b, conv_param)
        return out, *fast_layers.conv_backward_fast(dout, cache)

    def peer(layout: torch.memory_format) -> Run:
        tx, tw, upstream = (torch.tensor(array).contiguous(memory_format=layout) for array in (x, w, dout))
        inputs = [tensor.requires_grad_() for tensor in (tx, tw, torch.tensor(b))]

        def run() -> Any:
            out = functional.conv2d(inputs[0], inputs[1], inputs[2], stride, kernel // 2)
            out = functional.relu(functional.max_pool2d(out, 2)) if pooled else out
            return out.detach(), *torch.autograd.grad(out, inputs, upstream)

        return run

    return [ours, *map(peer, LAYOUTS)]


def training_step(batch: int) -> list[Run]:
    """Ours and PyTorch's step of Adam, from bytes to updated weights. Each returns the loss."""
    np.random.seed(0)
    model = ConvNet(DESIGN)
    X, y = np.random.randint(0, 256, (batch, 32, 32, 3), np.uint8), np.random.randint(0, 10, batch)
    configs: dict[str, Any] = dict.fromkeys(model.params)

    def ours() -> Any:
        loss, grads = model.loss(X, y)
        for name, w in model.params.items():
            model.params[name], configs[name] = optim.adam(w, grads[name], configs[name])
        return [loss]

    def peer(layout: torch.memory_format) -> Run:
        params = {name: torch.tensor(value) for name, value in model.params.items()}
        params |= {name: w.contiguous(memory_format=layout) for name, w in params.items() if w.ndim == 4}
        optimizer = torch.optim.Adam([value.requires_grad_() for value in params.values()])

        def run() -> Any:
            x = (
                ((torch.from_numpy(X).float() - 120) / 64)
                .permute(0, 3, 1, 2)
                .contiguous(memory_format=layout)
            )
            loss = functional.cross_entropy(torch_scores(x, params), torch.from_numpy(y))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            return [loss.item()]

        return run

    return [ours, *map(peer, LAYOUTS)]


def torch_scores(x: torch.Tensor, params: dict[str, torch.Tensor]) -> torch.Tensor:
    for k, layer in enumerate(DESIGN, start=1):
        match layer:
            case Conv():
                x = functional.conv2d(x, params[f"W{k}"], params[f"b{k}"], layer.stride, layer.size // 2)
            case MaxPool():
                x = functional.max_pool2d(x, layer.size)
            case BatchNorm():
                x = functional.batch_norm(
                    x, None, None, params[f"gamma{k}"], params[f"beta{k}"], training=True
                )
            case ReLU():
                x = functional.relu(x)
            case Affine():
                x = x.flatten(1) @ params[f"W{k}"] + params[f"b{k}"]
    return x


def compare(title: str, runs: Sequence[Run], rounds: int) -> float:
    """Make sure that all compute the same, then time them in turn. Print a line, and return the ratio."""
    ours, *peers = (run() for run in runs)
    for peer in peers:
        for got, expected in zip(ours, map(np.asarray, peer), strict=True):
            # By the norm, since rounding may settle a near tie in a pooling window either way.
            if np.linalg.norm(got - expected) > 0.03 * np.linalg.norm(expected):
                raise SystemExit(f"{title}: the results differ from PyTorch's.")

    times: list[list[float]] = [[] for _ in runs]
    for _ in range(rounds):
        for run, record in zip(runs, times, strict=True):
            time.sleep(0.1)  # the last library's threads spin for a while before they sleep
            run()
            for _ in range(3):
                start = time.perf_counter()
                run()
                record.append(1000 * (time.perf_counter() - start))
    mine, *theirs = map(statistics.median, times)
    ratio = min(theirs) / mine
    cells = [f"{ms:.1f}" for ms in (mine, *theirs)]
    print(ROW.format(title, *[*cells, ""][:3], f"{ratio:.2f}"), flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--rounds", type=int, default=5, help="of three timed runs each")
    arguments = parser.parse_args()
    os.environ.pop("OPENBLAS_NUM_THREADS", None)  # --threads decides
    torch.set_num_threads(arguments.threads)
    threadpool_limits(arguments.threads, "blas")

    print(f"NumPy {np.__version__}, PyTorch {torch.__version__}, {arguments.threads} threads, float32")
    print(ROW.format("median ms, forward and backward", "ours", "PyTorch NCHW", "channels last", "ratio"))
    for name, shapes, pooled in (("conv_relu_pool", POOLED, True), ("conv", PLAIN, False)):
        ratios = [
            compare(
                "{0} {1}x{2}x{3}x{3}, {4} of {5}x{5}, stride {6}".format(name, *shape),
                convolution(shape, pooled),
                arguments.rounds,
            )
            for shape in shapes
        ]
        print(ROW.format(f"{name}, geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.2f}"))
    compare("training step of the deep ConvNet, 128 images", training_step(128), arguments.rounds)


if __name__ == "__main__":
    main()
