"""Nested arrays as bytes. Unlike pickle, decoding runs no code and allocates no more than it was given."""

import json
import math
import struct
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

LENGTH = struct.Struct("<Q")
KINDS = "biufU"  # booleans, integers, floats and text


class Malformed(ValueError):
    """The bytes were not written by `encode`."""


def encode(value: Any) -> bytes:
    """A JSON outline of `value`, followed by the contents of its arrays."""
    blocks: list[bytes] = []

    def outline(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            if item.dtype.kind not in KINDS:
                raise TypeError(f"An array of {item.dtype} cannot be stored.")
            blocks.append(item.tobytes())
            return {"array": [item.dtype.str, item.shape]}
        if isinstance(item, bytes):
            blocks.append(item)
            return {"bytes": len(item)}
        if isinstance(item, dict):
            return {"dict": [[outline(key), outline(entry)] for key, entry in item.items()]}
        if isinstance(item, tuple):
            return {"tuple": [outline(entry) for entry in item]}
        if isinstance(item, list):
            return [outline(entry) for entry in item]
        return item.item() if isinstance(item, np.generic) else item

    header = json.dumps(outline(value), separators=(",", ":")).encode()
    return b"".join([LENGTH.pack(len(header)), header, *blocks])


def decode(data: bytes) -> Any:
    """The value that `encode` was given, with arrays that are writable copies."""
    view = memoryview(data)
    position = 0

    def take(size: int) -> memoryview:
        nonlocal position
        if not 0 <= size <= len(view) - position:
            raise ValueError("it is cut short")
        position += size
        return view[position - size : position]

    def build(node: dict[str, Any]) -> Any:
        ((tag, content),) = node.items()
        if tag == "array":
            dtype, shape = np.dtype(str(content[0])), content[1]
            if dtype.kind not in KINDS or len(shape) > 32 or not all(type(n) is int for n in shape):
                raise ValueError("it holds an array that is not plain")
            return np.frombuffer(take(math.prod(shape) * dtype.itemsize), dtype).reshape(shape).copy()
        if tag == "bytes":
            return bytes(take(content))
        return {"dict": dict, "tuple": tuple}[tag](content)

    try:
        (size,) = LENGTH.unpack(take(LENGTH.size))
        return json.loads(bytes(take(size)), object_hook=build)
    except (ValueError, TypeError, LookupError, RecursionError, OverflowError, SyntaxError) as error:
        raise Malformed(str(error)) from None


def frame(value: Any) -> bytes:
    """`value` with its length in front, so that several can follow each other in a stream."""
    data = encode(value)
    return LENGTH.pack(len(data)) + data


def frames(read: Callable[[int], bytes]) -> Iterator[Any]:
    """The values in a stream of frames, up to its end or to a frame that is cut short."""
    while len(prefix := read(LENGTH.size)) == LENGTH.size:
        (size,) = LENGTH.unpack(prefix)
        if size >= 2**40 or len(data := read(size)) < size:
            return
        yield decode(data)
