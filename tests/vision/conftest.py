import numpy as np
import pytest
from safetensors.numpy import save_file

from cs231n_lib.data.resnet18 import weights_path


@pytest.fixture(scope="session")
def resnet_tensors():
    """Random float64 weights with ResNet-18's names and layout, but only a few channels."""
    rng = np.random.default_rng(0)
    tensors = {"fc.weight": rng.standard_normal((1000, 12)), "fc.bias": rng.standard_normal(1000)}

    def add(conv, norm, filters, channels, size):
        tensors[f"{conv}.weight"] = rng.normal(
            0, (channels * size**2) ** -0.5, (filters, channels, size, size)
        )
        for key in ("weight", "running_var"):
            tensors[f"{norm}.{key}"] = rng.uniform(0.5, 1.5, filters)
        for key in ("bias", "running_mean"):
            tensors[f"{norm}.{key}"] = rng.normal(0, 0.2, filters)

    add("conv1", "bn1", 4, 3, 7)
    channels = 4
    for layer, filters in enumerate([4, 6, 8, 12], start=1):
        if layer > 1:
            add(f"layer{layer}.0.downsample.0", f"layer{layer}.0.downsample.1", filters, channels, 1)
        for name in (f"layer{layer}.0", f"layer{layer}.1"):
            add(f"{name}.conv1", f"{name}.bn1", filters, channels, 3)
            add(f"{name}.conv2", f"{name}.bn2", filters, filters, 3)
            channels = filters
    return tensors


@pytest.fixture
def cache(tmp_path, monkeypatch, resnet_tensors):
    """An empty cache but for the small ResNet, in a workspace that is set to real data."""
    monkeypatch.setenv("CS231N_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("CS231N_DATASET", "real")
    monkeypatch.setenv("CS231N_MIRROR", "not a URL, so that nothing is downloaded by accident")
    weights_path().parent.mkdir(parents=True)
    save_file({name: tensor.astype(np.float32) for name, tensor in resnet_tensors.items()}, weights_path())
    return tmp_path / "cache"
