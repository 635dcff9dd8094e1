"""The pretrained network that goes with the workspace's data."""

from cs231n_lib.pretrained.network import Network
from cs231n_lib.pretrained.resnet import load_resnet18
from cs231n_lib.pretrained.scene_net import load_scene_net
from cs231n_lib.workspace import data_choice


def load_pretrained() -> Network:
    """Return ResNet-18 for real data, and the small scene network for `shapes`."""
    return load_resnet18() if data_choice() == "real" else load_scene_net()
