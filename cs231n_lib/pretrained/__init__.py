"""Trained networks to look inside and to take features from. They work while every stub is unsolved."""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "network": ["Network"],
        "resnet": ["load_resnet18"],
        "scene_net": ["load_scene_net"],
        "choice": ["load_pretrained"],
    },
)
