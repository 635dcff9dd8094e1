"""ResNet-18 (He et al., 2016), with the ImageNet weights of timm's `resnet18.a1_in1k`."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from cs231n_lib.data.cache import cache_root
from cs231n_lib.data.errors import DataError
from cs231n_lib.data.resnet18 import weights_path
from cs231n_lib.pretrained import blocks
from cs231n_lib.pretrained.network import Network

NAME = "resnet18"


def build_resnet18(tensors: Mapping[str, np.ndarray]) -> Network:
    """Build the network from its tensors, named as in PyTorch. It computes in their dtype."""

    def conv(name: str, norm_name: str, stride: int = 1) -> blocks.Block:
        norm = {
            key: tensors[f"{norm_name}.{key}"] for key in ("weight", "bias", "running_mean", "running_var")
        }
        return blocks.convolution(*blocks.fold(tensors[f"{name}.weight"], norm), stride)

    def basic_block(name: str, stride: int) -> blocks.Block:
        first = conv(f"{name}.conv1", f"{name}.bn1", stride)
        main = blocks.chain(first, blocks.rectifier, conv(f"{name}.conv2", f"{name}.bn2"))
        shortcut = (
            blocks.chain() if stride == 1 else conv(f"{name}.downsample.0", f"{name}.downsample.1", stride)
        )
        return blocks.chain(blocks.residual(main, shortcut), blocks.rectifier)

    layers = {"stem": blocks.chain(conv("conv1", "bn1", 2), blocks.rectifier, blocks.overlapping_pool)}
    for name, stride in {"layer1": 1, "layer2": 2, "layer3": 2, "layer4": 2}.items():
        layers[name] = blocks.chain(basic_block(f"{name}.0", stride), basic_block(f"{name}.1", 1))
    layers["pool"] = blocks.average
    layers["scores"] = blocks.classifier(tensors["fc.weight"], tensors["fc.bias"])

    lines = Path(__file__).with_name("imagenet_classes.txt").read_text(encoding="utf-8").splitlines()
    class_names = tuple(line for line in lines if not line.startswith("#"))
    mean, std = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], tensors["fc.bias"].dtype)
    return Network(NAME, layers, class_names, 224, mean, std)


def load_resnet18() -> Network:
    """Read the network from the cache. This never downloads."""
    path = weights_path()
    if not path.is_file():
        raise DataError(
            f"ResNet-18 is not in {cache_root()} yet. Run: python -m autograder data fetch resnet18"
        )
    try:
        return build_resnet18(load_file(path))
    except (SafetensorError, KeyError):
        raise DataError(
            f"{path} is damaged. Delete its folder, then run: python -m autograder data fetch resnet18"
        ) from None
