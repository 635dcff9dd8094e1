"""The images that the notebooks use: CIFAR-10 or the built-in scenes, as `datasets/choice.txt` says."""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(__name__, {"images": ["class_names", "load_images"], "errors": ["DataError"]})
