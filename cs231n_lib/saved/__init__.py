"""Trained models as files in `models/`, and their scores. Each kind of model has a module here."""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(__name__, {"scoring": ["score"]})
