"""What a computational graph is, and one way to call any of its gates.

A graph is a dict from each node's name to its gate and the names that it reads. This one is f = (x + y) * z:

    {"f": ("multiply", ["q", "z"]), "q": ("add", ["x", "y"])}

Names that are read but are not nodes, here x, y and z, are the graph's inputs. Exactly one node, here f, is
read by no other: the output. The nodes may be listed in any order, and a gate may read one name twice.
"""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

Graph = dict[str, tuple[str, list[str]]]
INPUT_COUNTS = {"add": 2, "multiply": 2, "max": 2, "sigmoid": 1, "square": 1}


def gate_forward(gate: str, arguments: Sequence[Any]) -> tuple[Any, Any]:
    """Run the forward pass of the gate with this name, from gates.py. Return its output and its cache."""
    return _gate_function(f"{gate}_forward")(*arguments)


def gate_backward(gate: str, dout: Any, cache: Any) -> tuple[Any, ...]:
    """Run a gate's backward pass. Return a gradient for each argument, in a tuple even if there is one."""
    gradients = _gate_function(f"{gate}_backward")(dout, cache)
    return (gradients,) if INPUT_COUNTS[gate] == 1 else tuple(gradients)


def check_graph(graph: Graph, inputs: Iterable[str]) -> None:
    """Raise ValueError, saying what to mend, unless the graph is wired properly to exactly these inputs."""
    given = set(inputs)
    for node, (gate, sources) in graph.items():
        if gate not in INPUT_COUNTS:
            raise ValueError(f"Node {node!r} has the gate {gate!r}. Choose from {', '.join(INPUT_COUNTS)}.")
        if isinstance(sources, str) or len(sources) != INPUT_COUNTS[gate]:
            raise ValueError(f"Node {node!r} needs a list of {INPUT_COUNTS[gate]} name(s), not {sources!r}.")
        if node in given:
            raise ValueError(f"{node!r} is both an input and a node. Rename one of them.")
    read = {source for _, sources in graph.values() for source in sources}
    if missing := sorted(read - given - set(graph)):
        raise ValueError(f"The graph reads {missing}, which are neither nodes nor inputs. Give them values.")
    if unused := sorted(given - read):
        raise ValueError(f"No node reads the inputs {unused}. Wire them in or leave them out.")
    if len(outputs := sorted(set(graph) - read)) != 1:
        raise ValueError(f"Exactly one node, the output, must be read by no other, but these are: {outputs}.")


def _gate_function(name: str) -> Any:
    # Imported here, so that a syntax error in gates.py does not stop topological_order from being checked.
    return getattr(import_module("cs231n_lib.gates"), name)
