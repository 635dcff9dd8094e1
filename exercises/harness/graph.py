"""Drivers and judges for the gates and the graph."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checker.compare import compare_values
from autograder.checker.findings import Finding

from .classifiers import entries

Values = dict[str, Any]


def shared_at_ties(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    """Away from ties a max gate has one right answer. At a tie, any way of sharing out dout is right."""
    tied = inputs["x"] == inputs["y"]
    for name in ("dx", "dy"):
        untied = outputs[name] * ~tied
        if finding := compare_values(name, untied, expected[name] * ~tied, 1e-6):
            yield finding
    dx, dy = (outputs[name][tied] / inputs["dout"][tied] for name in ("dx", "dy"))
    if np.allclose(dx, 1) and np.allclose(dy, 1):
        problem = "where x equals y, both get all of dout, so max(x, x) would have slope 2"
        yield Finding("dx", "doubled at ties", problem, warning=True)
    elif not np.allclose(dx + dy, 1) or min(dx.min(), dy.min()) < -1e-6:
        yield Finding("dx", "lost at ties", "where x equals y, dx and dy are not two shares of dout")


def ordering(code: Any, graph: Values) -> Values:
    """Describe the order by arrays with an entry for each node, in alphabetical order of the nodes."""
    nodes = sorted(graph)
    returned = code.target(graph)
    order = [] if returned is None else list(returned)
    return {
        "length": len(order),
        "times_listed": np.array([order.count(node) for node in nodes]),
        "place": np.array([order.index(node) if node in order else -1 for node in nodes]),
    }


def ordering_and_refusal(code: Any, graph: Values, circular: Values) -> Values:
    outputs = ordering(code, graph)
    try:
        code.target(circular)
    except ValueError:
        return outputs | {"refused": 1}
    return outputs | {"refused": 0}


def valid_order(inputs: Values, outputs: Values, expected: Values) -> Iterator[Finding]:
    graph = inputs["graph"]
    place = dict(zip(sorted(graph), outputs["place"], strict=True))
    edges = [(source, node) for node, (_, sources) in graph.items() for source in sources if source in graph]
    early = [(source, node) for source, node in edges if place[node] < place[source]]
    if np.any(outputs["times_listed"] == 0):
        missing = [node for node in place if place[node] < 0]
        yield Finding("", "missing node", "the order leaves out some nodes", f"it lacks {missing}")
    elif np.any(outputs["times_listed"] > 1):
        yield Finding("", "repeated node", "the order lists a node more than once")
    elif outputs["length"] != len(graph):
        yield Finding("", "extra name", "the order lists names that are not nodes")
    elif early:
        kind = "backwards" if len(early) == len(edges) else "too early"
        detail = "{1!r} comes before {0!r}".format(*early[0])
        yield Finding("", kind, "a node comes before one that it reads", detail)
    elif "circular" in inputs and not outputs["refused"]:
        yield Finding(
            "", "circle accepted", "no ValueError is raised for nodes that read each other in a circle"
        )


def graph_values(code: Any, graph: Values, inputs: Values) -> Values:
    names = [*inputs, *graph]
    values = code.unpack(code.target(graph, inputs), "values", "cache")["values"]
    return entries("values", values, names)


def graph_gradients(code: Any, graph: Values, inputs: Values, dout: Any) -> Values:
    names = [*inputs, *graph]
    cache = code.unpack(code.forward(graph, inputs), "values", "cache")["cache"]
    return entries("grads", code.target(dout, cache), names)
