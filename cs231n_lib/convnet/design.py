"""What a list of layers amounts to: shapes and costs, worked out before any array is made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cs231n_lib.convnet.specs import KINDS, DesignError, Layer, Shape, Shortcut

# Each is several times what full marks call for. They keep grading quick for everyone.
MAX_LAYERS = 100
LIMITS = {"parameters": 5_000_000, "multiplications": 150_000_000, "activations": 1_500_000}


@dataclass(frozen=True)
class Stage:
    """A layer in its place in the network. Its costs are for one image."""

    number: int  # from 1; it ends the names of the layer's parameters, as in "W1"
    layer: Layer
    input_shape: Shape
    output_shape: Shape

    @property
    def param_shapes(self) -> dict[str, Shape]:
        return self.layer.param_shapes(self.input_shape)

    @property
    def parameters(self) -> int:
        return sum(math.prod(shape) for shape in self.param_shapes.values())

    @property
    def multiplications(self) -> int:
        return self.layer.multiplications(self.input_shape)

    @property
    def activations(self) -> int:
        return math.prod(self.output_shape)


def lay_out(layers: Sequence[Layer], input_shape: Shape, num_classes: int) -> list[Stage]:
    """Follow an image's shape through the layers. Raise DesignError for a misfit or a limit passed."""
    require_depth(len(layers))
    stages: list[Stage] = []
    shape = input_shape
    for number, layer in enumerate(layers, start=1):
        if type(layer) not in KINDS.values():
            raise DesignError(
                f"Layer {number} is {layer!r}, which is not a specification such as Conv(32) or ReLU(). "
                "Remember the brackets, and put * before a list of layers inside the list."
            )
        try:
            if isinstance(layer, Shortcut):
                _require_same_shape(layer, stages)
            stages.append(Stage(number, layer, shape, layer.output_shape(shape)))
        except DesignError as error:
            raise DesignError(f"Layer {number}, {layer}: {error}") from None
        shape = stages[-1].output_shape

    if shape != (num_classes,):
        raise DesignError(
            f"The network must end in {num_classes} scores, not {shape}. Add Affine({num_classes})."
        )
    for cost, limit in LIMITS.items():
        if (amount := total(stages, cost)) > limit:
            scope = "" if cost == "parameters" else " for each image"
            worst = max(stages, key=lambda stage: getattr(stage, cost))
            raise DesignError(
                f"The network has {amount:,} {cost}{scope}, and the limit is {limit:,}. "
                f"Layer {worst.number}, {worst.layer}, has the most: make it smaller, or pool before it."
            )
    return stages


def require_depth(count: int) -> None:
    if not 1 <= count <= MAX_LAYERS:
        raise DesignError(
            f"The network has {count:,} layers. It needs at least 1, and the limit is {MAX_LAYERS}."
        )


def total(stages: Sequence[Stage], cost: str) -> int:
    return sum(getattr(stage, cost) for stage in stages)


def table(stages: Sequence[Stage]) -> str:
    """A line for each layer, with its output's shape and its costs, then the totals and the limits."""
    rows = [["", "layer", "output", *LIMITS]]
    for stage in stages:
        shape = "x".join(map(str, stage.output_shape))
        rows.append(
            [str(stage.number), str(stage.layer), shape, *(f"{getattr(stage, cost):,}" for cost in LIMITS)]
        )
    rows.append(["", "total", "", *(f"{total(stages, cost):,}" for cost in LIMITS)])
    rows.append(["", "limit", "", *(f"{limit:,}" for limit in LIMITS.values())])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, "><>>>>", widths, strict=True))
        for row in rows
    )


def _require_same_shape(shortcut: Shortcut, earlier: list[Stage]) -> None:
    if shortcut.over > len(earlier):
        raise DesignError(f"only {len(earlier)} layers come before it.")
    before, after = earlier[-shortcut.over].input_shape, earlier[-1].output_shape
    if before != after:
        raise DesignError(f"the layers that it spans turn {before} into {after}, and those cannot be added.")
