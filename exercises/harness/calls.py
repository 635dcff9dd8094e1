"""Drivers for the common ways of calling a function. Inputs are passed by position, in the case's order."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

from autograder.checker.library import Code

Driver = Callable[..., dict[str, Any]]


def call(names: tuple[str, ...], code: Code, /, **inputs: Any) -> dict[str, Any]:
    outputs = code.unpack(code.target(*inputs.values()), *names)
    outputs.pop("cache", None)  # it may hold anything
    return outputs


def call_backward(
    names: tuple[str, ...], upstream: tuple[str, ...], code: Code, /, **inputs: Any
) -> dict[str, Any]:
    gradients = [inputs.pop(name) for name in upstream]
    results = [name.removeprefix("d") for name in upstream]
    cache = code.unpack(code.forward(*inputs.values()), *results, "cache")["cache"]
    # A network uses a layer more than once before going back, so a cache kept in a global must not pass.
    code.forward(*(x + 1 if getattr(x, "dtype", None) == "f8" else deepcopy(x) for x in inputs.values()))
    return code.unpack(code.target(*gradients, cache), *names)


def returns(*names: str) -> Driver:
    """For a function that returns these values."""
    return partial(call, names)


def forward_of(*names: str) -> Driver:
    """For a forward pass that returns these values and a cache."""
    return returns(*names, "cache")


def backward(*names: str, upstream: tuple[str, ...] = ("dout",)) -> Driver:
    """For a backward pass, fed with the cache of the same student's forward pass."""
    return partial(call_backward, names, upstream)


forward = forward_of("out")
