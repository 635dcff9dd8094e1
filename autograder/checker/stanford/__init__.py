"""Checks a folder of Stanford's own assignments (2018-24), on the exercises that the two courses share."""

from .layout import PACKAGE, StanfordWorkspace

__all__ = ["PACKAGE", "StanfordWorkspace"]
