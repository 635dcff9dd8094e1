"""Backpropagation through a graph of gates. Read graph_rules.py first: it says how a graph is written."""

from typing import Any

from cs231n_lib.graph_rules import Graph, check_graph, gate_backward, gate_forward


def topological_order(graph: Graph) -> list[str]:
    """List the graph's nodes, once each, so that every node comes after all the nodes that it reads.

    Inputs are not nodes, and are not listed. There may be several right orders: return any.

    Raises:
        ValueError: if some nodes read each other in a circle, so that there is no such order.
    """
    ### BEGIN SOLUTION
    order: list[str] = []
    waiting = dict(graph)
    while waiting:
        ready = [node for node, (_, sources) in waiting.items() if waiting.keys().isdisjoint(sources)]
        if not ready:
            raise ValueError(f"There is a circle among the nodes {list(waiting)}.")
        for node in ready:
            order.append(node)
            del waiting[node]
    return order
    ### END SOLUTION


def graph_forward(graph: Graph, inputs: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """Compute every node of the graph, with gate_forward.

    Args:
        inputs: the value of each input, by name: all numbers, or all arrays of one shape. Leave it unchanged.

    Returns:
        values: a new dict with the value of every input and every node, by name.
        cache: whatever graph_backward will need.
    """
    check_graph(graph, inputs)

    ### BEGIN SOLUTION
    values = dict(inputs)
    tape = []
    for node in topological_order(graph):
        gate, sources = graph[node]
        values[node], gate_cache = gate_forward(gate, [values[source] for source in sources])
        tape.append((node, gate, sources, gate_cache))
    return values, tape
    ### END SOLUTION


def graph_backward(dout: Any, cache: Any) -> dict[str, Any]:
    """Carry a gradient from the graph's output back to its inputs, with gate_backward.

    Args:
        dout: the gradient with respect to the output node, in its shape. Pass 1.0 for its own derivatives.
        cache: from graph_forward.

    Returns:
        grads: the gradient with respect to every input and every node, by name. The output's own is dout.
    """
    ### BEGIN SOLUTION
    tape = cache
    output = tape[-1][0]
    grads = {output: dout}
    for node, gate, sources, gate_cache in reversed(tape):
        gradients = gate_backward(gate, grads[node], gate_cache)
        for source, gradient in zip(sources, gradients, strict=True):
            # A new array, not +=: an add gate may hand one and the same array to both of its sources.
            grads[source] = grads.get(source, 0) + gradient
    return grads
    ### END SOLUTION
