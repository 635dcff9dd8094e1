"""Ordering a graph of gates, and running it forwards and backwards."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.draw import away_from_zero, redraw
from exercises.harness.graph import graph_gradients, graph_values, ordering, ordering_and_refusal, valid_order

NOTEBOOK = "4_backprop"

# Each node is its name, its gate and what it reads. x, y and z are inputs. The output comes last.
CHAIN = "a add x y, b multiply a z, c sigmoid b"
TREE = "a multiply x y, b sigmoid z, c square b, d add a c, e sigmoid d"
DIAMOND = "a multiply x y, b sigmoid a, c square a, d multiply b c"
SHORTCUTS = "a sigmoid x, b multiply a y, c square b, d add c a, e max d z, f multiply a e, g add f b"
READ_TWICE = "a add x y, b multiply a a, c add b b, d multiply c x"
# The last gate hands one array to both a and b, and a gets a second gradient later.
SHARED_GRADIENT = "a multiply x y, b sigmoid a, c add a b"
CIRCLE = "a add x y, b add a d, c square b, d sigmoid c, e square d"


def scrambled(rng: np.random.Generator, recipe: str) -> Values:
    """The graph with its nodes renamed and listed so that neither the listing nor the names give an order."""
    nodes = [node.split() for node in recipe.split(", ")]

    def attempt() -> Values:
        names = dict(zip("abcdefg", rng.permutation(list("abcdefghijkmnpqrstuv")).tolist(), strict=False))
        listed = [nodes[index] for index in rng.permutation(len(nodes))]
        return {names[node]: (gate, [names.get(name, name) for name in read]) for node, gate, *read in listed}

    def mixed(graph: Values) -> bool:
        edges = [(source, node) for node, (_, read) in graph.items() for source in read if source in graph]
        return all(
            len({order.index(source) < order.index(node) for source, node in edges}) == 2
            for order in (list(graph), sorted(graph))
        )

    return redraw(attempt, mixed)


def order_cases(rng: np.random.Generator) -> Iterator[Case]:
    notes = {
        CHAIN: "a chain",
        TREE: "two branches that meet",
        DIAMOND: "a node that two others read",
        SHORTCUTS: "paths of different lengths between two nodes",
        READ_TWICE: "gates that read one name twice",
    }
    for recipe, note in notes.items():
        yield Case({"graph": scrambled(rng, recipe)}, note, random=True)
    # Last, since code that never notices the circle runs until it is stopped.
    both = {"graph": scrambled(rng, TREE), "circular": scrambled(rng, CIRCLE)}
    yield Case(both, "a sound graph, then one with a circle", ordering_and_refusal, random=True)


def wired(rng: np.random.Generator, with_dout: bool) -> Iterator[Case]:
    def case(recipe: str, shape: tuple[int, ...], note: str) -> Case:
        def value() -> np.ndarray | float:
            return away_from_zero(rng, shape) if shape else float(rng.choice([-1, 1]) * rng.uniform(0.3, 1.5))

        inputs = {name: value() for name in "xyz" if name in recipe.replace(",", "").split()}
        upstream = {"dout": value()} if with_dout else {}
        return Case({"graph": scrambled(rng, recipe), "inputs": inputs} | upstream, note)

    yield case(CHAIN, (), "a chain, on plain numbers")
    yield case(TREE, (4,), "two branches that meet")
    yield case(DIAMOND, (), "a node that two others read, on plain numbers")
    yield case(SHORTCUTS, (2, 5), "paths of different lengths between two nodes")
    yield case(READ_TWICE, (), "gates that read one name twice")
    yield case(SHARED_GRADIENT, (3,), "an add gate whose two sources are connected, on arrays")


GATES = ("add", "multiply", "max", "gates.sigmoid")
FORWARDS = tuple(f"{gate}_forward" for gate in GATES)
BACKWARDS = tuple(f"{gate}_backward" for gate in GATES)
ACCUMULATE = "grads[source] = grads.get(source, 0) + gradient"
IN_PLACE = """if source in grads:
            grads[source] += gradient
        else:
            grads[source] = gradient"""

EXERCISES = [
    Exercise(
        "graph:topological_order",
        points=2,
        cases=order_cases,
        driver=ordering,
        judge=valid_order,
        mistakes=(
            Mistake(
                "order reversed",
                "This order is exactly backwards: it suits the backward pass. A node can be listed only "
                "once everything that it reads has been.",
                {"return order": "return order[::-1]"},
            ),
            Mistake(
                "inputs listed",
                "The inputs are in the list. They have values already, and no gate to run.",
                {"return order": "return ['x', 'y'] + order"},
            ),
            Mistake(
                "node listed once for each reader",
                "A node is listed again each time that something reads it. Keep track of the nodes that "
                "you have already dealt with.",
                body="""
                    def visit(name, depth):
                        if depth > len(graph):
                            raise ValueError
                        if name not in graph:
                            return []
                        return [n for source in graph[name][1] for n in visit(source, depth + 1)] + [name]

                    return max((visit(node, 0) for node in graph), key=len)
                """,
            ),
            Mistake(
                "circle accepted",
                "Sound graphs are ordered correctly, but a circle goes unnoticed. What happens to your "
                "method when no remaining node can be placed? That is the moment to raise the error.",
                {"raise ValueError(": "return order\n        ("},
            ),
        ),
    ),
    Exercise(
        "graph:graph_forward",
        points=2,
        cases=lambda rng: wired(rng, with_dout=False),
        driver=graph_values,
        equivalent={
            "tape.append((node, gate, sources, gate_cache)) -> pass": (
                "It changes only the cache, which graph_backward's cases test."
            )
        },
        calls=("topological_order", *FORWARDS),
        mistakes=(
            Mistake(
                "inputs left out",
                "values holds the nodes but not the inputs. It should have an entry for every name.",
                {"return values,": "return {node: values[node] for node in graph},"},
            ),
            Mistake(
                "nodes run as listed",
                "A value is looked up before it exists. The dict may list its nodes in any order, so they "
                "have to be put in one that works, and an input's value comes from inputs.",
                {"topological_order(graph)": "graph"},
            ),
        ),
    ),
    Exercise(
        "graph:graph_backward",
        points=3,
        cases=lambda rng: wired(rng, with_dout=True),
        driver=graph_gradients,
        equivalent={"strict=True -> strict=False": "A gate gives one gradient for each source."},
        cache_from="graph_forward",
        calls=("topological_order", *FORWARDS, *BACKWARDS),
        mistakes=(
            Mistake(
                "gradient overwritten at a branch",
                "This works until a value is read more than once. It then affects the output along each "
                "of those paths, and the effects add up: a later gradient must not replace an earlier one.",
                {ACCUMULATE: "grads[source] = gradient"},
            ),
            Mistake(
                "shared array changed in place",
                "Adding to one gradient has changed another. An add gate can hand the very same array to "
                "both of its sources, and an in-place addition then alters both.",
                {ACCUMULATE: IN_PLACE},
            ),
            Mistake(
                "dout ignored",
                "The backward pass starts from 1, whatever dout is. The output's gradient is handed to you.",
                {"{output: dout}": "{output: dout / dout}"},
            ),
            Mistake(
                "name read twice counted once",
                "When a gate reads one name twice, only one of its two gradients arrives. Each use counts.",
                {"zip(sources, gradients, strict=True)": "dict(zip(sources, gradients)).items()"},
            ),
        ),
    ),
]
