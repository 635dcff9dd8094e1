"""Deep ConvNets, built from a list of layer specifications. They run on your layers and the fast ones.

model = ConvNet([Conv(32), MaxPool(), BatchNorm(), ReLU(), GlobalAvgPool(), Affine(10)])
"""

from cs231n_lib.convnet.network import ConvNet
from cs231n_lib.convnet.specs import (
    Affine,
    BatchNorm,
    Conv,
    Dropout,
    GlobalAvgPool,
    GroupNorm,
    MaxPool,
    ReLU,
    Shortcut,
)

__all__ = [
    "Affine",
    "BatchNorm",
    "Conv",
    "ConvNet",
    "Dropout",
    "GlobalAvgPool",
    "GroupNorm",
    "MaxPool",
    "ReLU",
    "Shortcut",
]
