"""The gates, and backpropagation through graphs of them."""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib.gradient_check import eval_numerical_gradient_array
from cs231n_lib.graph import graph_backward, graph_forward, topological_order
from cs231n_lib.graph_rules import INPUT_COUNTS, gate_backward, gate_forward
from cs231n_lib.plots.graph import show_graph

EXAMPLE = {
    "f": ("add", ["p", "s"]),
    "s": ("square", ["m"]),
    "p": ("multiply", ["x", "y"]),
    "m": ("max", ["y", "z"]),
}


@st.composite
def graphs(draw):
    """Random gates over x and y, listed in any order. A running sum of them all makes one output."""
    names, nodes, total = ["x", "y"], [("sum0", ("add", ["x", "y"]))], "sum0"
    for k in range(1, draw(st.integers(2, 6))):
        gate = draw(st.sampled_from(list(INPUT_COUNTS)))
        sources = [draw(st.sampled_from(names)) for _ in range(INPUT_COUNTS[gate])]
        nodes += [(f"node{k}", (gate, sources)), (f"sum{k}", ("add", [total, f"node{k}"]))]
        names, total = [*names, f"node{k}"], f"sum{k}"
    return dict(draw(st.permutations(nodes))), total


@pytest.mark.parametrize("gate", INPUT_COUNTS)
def test_each_gate_matches_finite_differences(gate):
    dout, *arguments = np.random.default_rng(0).standard_normal((1 + INPUT_COUNTS[gate], 3, 4))
    gradients = gate_backward(gate, dout, gate_forward(gate, arguments)[1])
    for argument, gradient in zip(arguments, gradients, strict=True):
        numerical = eval_numerical_gradient_array(lambda _: gate_forward(gate, arguments)[0], argument, dout)
        np.testing.assert_allclose(gradient, numerical, atol=1e-8)


@given(graphs(), st.integers(0, 2**32))
def test_any_graph_matches_finite_differences(drawn, seed):
    graph, output = drawn
    x, y, dout = np.random.default_rng(seed).uniform(-1, 1, (3, 4))
    inputs = {"x": x, "y": y}
    grads = graph_backward(dout, graph_forward(graph, inputs)[1])
    for name, value in inputs.items():
        numerical = eval_numerical_gradient_array(
            lambda _: graph_forward(graph, inputs)[0][output], value, dout
        )
        np.testing.assert_allclose(grads[name], numerical, atol=1e-6)


def test_the_worked_example_of_the_notebook():
    values, cache = graph_forward(EXAMPLE, {"x": 4.0, "y": 3.0, "z": -1.0})
    assert values == {"x": 4, "y": 3, "z": -1, "p": 12, "m": 3, "s": 9, "f": 21}
    assert graph_backward(1.0, cache) == {"x": 3, "y": 10, "z": 0, "p": 1, "m": 6, "s": 1, "f": 1}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"s": ("cube", ["m"])}, "Choose from add"),
        ({"s": ("square", ["m", "x"])}, "list of 1 name"),
        ({"p": ("multiply", "xy")}, "list of 2 name"),
        ({"x": ("square", ["y"])}, "both an input and a node"),
        ({"p": ("multiply", ["x", "w"])}, r"reads \['w'\]"),
        ({"m": ("max", ["y", "y"])}, r"No node reads the inputs \['z'\]"),
        ({"g": ("square", ["x"])}, r"\['f', 'g'\]"),
        ({"m": ("max", ["s", "z"])}, "circle"),
    ],
)
def test_bad_wiring_is_explained(change, said):
    with pytest.raises(ValueError, match=said):
        graph_forward(EXAMPLE | change, dict.fromkeys("xyz", 1.0))


def test_a_long_chain_does_not_exhaust_the_stack():
    chain = {f"n{k + 1}": ("square", [f"n{k}"]) for k in range(1500)}
    assert topological_order(chain) == list(chain)


def test_the_drawing_shows_every_number_and_gives_each_box_its_own_place(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    values, cache = graph_forward(EXAMPLE, {"x": 4.0, "y": 3.0, "z": -1.0})
    grads = graph_backward(1.0, cache)
    show_graph(EXAMPLE, values, grads)
    texts = plt.gca().texts
    plt.close()
    places = {text.get_text().split()[0]: text.get_position() for text in texts if text.get_bbox_patch()}
    for name, place in places.items():
        shown = [float(t.get_text()) for t in texts if getattr(t, "xy", None) == place and t.get_text()]
        assert shown == [values[name], grads[name]]
    assert all(places[source][0] < places[node][0] for node, (_, read) in EXAMPLE.items() for source in read)
    assert all(np.hypot(*np.subtract(a, b)) >= 1 for a, b in combinations(places.values(), 2))
