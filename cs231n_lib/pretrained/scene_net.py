"""A small ConvNet that stands in for ResNet-18 on the built-in scenes, so that they need no download.

It was trained to tell each scene's shape, colour, size, position and background. Its scores are the shapes'.
"""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from cs231n_lib.data.scenes import ATTRIBUTES
from cs231n_lib.pretrained import blocks
from cs231n_lib.pretrained.network import Network

WEIGHTS = Path(__file__).with_name("scene_net.safetensors")
# Each layer is a 3x3 convolution and a ReLU, with these filters and this stride.
PLAN = {"stem": (16, 1), "layer1": (24, 2), "layer2": (32, 2), "layer3": (48, 2), "layer4": (64, 1)}
MEAN, STD = np.full(3, 0.45, np.float32), np.full(3, 0.25, np.float32)


def load_scene_net() -> Network:
    """Read the network from the library's own folder."""
    tensors = {name: tensor.astype(np.float32) for name, tensor in load_file(WEIGHTS).items()}
    layers = {}
    for name, (_, stride) in PLAN.items():
        conv = blocks.convolution(tensors[f"{name}.weight"], tensors[f"{name}.bias"], stride)
        layers[name] = blocks.chain(conv, blocks.rectifier)
    layers["pool"] = blocks.average
    layers["scores"] = blocks.classifier(tensors["scores.weight"], tensors["scores.bias"])
    return Network("scene_net", layers, ATTRIBUTES["shape"], 32, MEAN, STD)
