"""A drawing of a computational graph, with its values and gradients."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.lines import Line2D

from cs231n_lib.graph import topological_order
from cs231n_lib.graph_rules import Graph

VALUE, GRADIENT = "#0060A0", "#C04000"


def show_graph(
    graph: Graph, values: Mapping[str, float] | None = None, grads: Mapping[str, float] | None = None
) -> None:
    """Draw the graph from left to right. Each value goes above its box, and each gradient below."""
    if any(np.ndim(number) for numbers in (values, grads) for number in (numbers or {}).values()):
        raise ValueError("Only a graph of plain numbers can be drawn, not one of arrays.")
    places = _places(graph)
    width, height = np.ptp(list(places.values()), axis=0)
    figure, ax = plt.subplots(figsize=(1.35 * width + 1.5, 0.85 * height + 1.4), dpi=80, layout="constrained")
    ax.set_axis_off()
    ax.update_datalim([(x + side, y + side) for x, y in places.values() for side in (-0.45, 0.45)])
    ax.autoscale_view()

    boxes = {}
    for name, place in places.items():
        text, colour = (f"{name}\n{graph[name][0]}", "#EEEEEE") if name in graph else (f" {name} ", "white")
        box = {"boxstyle": "round", "facecolor": colour}
        boxes[name] = ax.text(*place, text, ha="center", va="center", fontsize=9, bbox=box, parse_math=False)
        for numbers, shade, side in ((values, VALUE, 1), (grads, GRADIENT, -1)):
            if numbers is not None:
                offset = (0, side * (21 if name in graph else 16))
                label = f"{numbers[name] + 0.0:.3g}"  # adding zero turns -0 into 0
                ax.annotate(
                    label, place, offset, textcoords="offset points", ha="center", va="center", color=shade
                )

    for node, (_, sources) in graph.items():
        for index, source in enumerate(sources):
            # Bend an arrow that would hide its twin, or run through the boxes that it skips.
            skips = places[node][0] - places[source][0] > 1
            bend = (0.25 if index else -0.25) * (skips or sources.count(source) > 1)
            ends = {"patchA": boxes[source], "patchB": boxes[node], "shrinkA": 4, "shrinkB": 4}
            arrow = {"arrowstyle": "->", "color": "grey", "connectionstyle": f"arc3,rad={bend}"} | ends
            ax.annotate("", places[node], places[source], arrowprops=arrow, zorder=0)

    keys = [(values, VALUE, "value (above)"), (grads, GRADIENT, "gradient (below)")]
    if handles := [Line2D([], [], color=shade, label=label) for shown, shade, label in keys if shown]:
        figure.legend(handles=handles, loc="outside lower right", ncols=2, frameon=False, fontsize=9)
    plt.show()


def _places(graph: Graph) -> dict[str, tuple[float, float]]:
    """Put each name one column left of its leftmost reader, and as level with it as there is room for."""
    order = list(topological_order(graph))
    wishes = {order[-1]: (0, 0.0)}
    for node in reversed(order):
        (column, row), sources = wishes[node], list(dict.fromkeys(graph[node][1]))
        spread = sum(source in graph for source in sources) == 2  # leave room for both to branch again
        for index, source in enumerate(sources):
            wish = (column - 1, row + (1 + spread) * ((len(sources) - 1) / 2 - index))
            if source in wishes and wishes[source][0] == wish[0]:
                wish = (wish[0], (wish[1] + wishes[source][1]) / 2)
            wishes[source] = min(wish, wishes.get(source, wish), key=lambda place: place[0])

    places: dict[str, tuple[float, float]] = {}
    lowest: dict[int, float] = {}
    for name, (column, row) in sorted(wishes.items(), key=lambda item: -item[1][1]):
        lowest[column] = min(row, lowest.get(column, np.inf) - 1)
        places[name] = (column, lowest[column])
    return places
