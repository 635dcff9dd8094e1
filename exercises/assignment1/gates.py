"""The forward and backward passes of four gates."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, Values
from exercises.draw import away_from_zero, redraw
from exercises.harness.calls import backward, forward
from exercises.harness.graph import shared_at_ties

NOTEBOOK = "4_backprop"
EQUIVALENT = {"max": {"x < y -> x <= y": "Giving all of dout to both sides of a tie passes, with a warning."}}
Cases = Callable[[np.random.Generator], Iterator[Case]]


def draw(rng: np.random.Generator, names: list[str], shape: tuple[int, ...]) -> Values:
    """Values of both signs. Of two inputs, each is the larger somewhere, and they are nowhere close."""

    def apart(drawn: Values) -> bool | np.bool_:
        gap = drawn["x"] - drawn.get("y", 0)
        return np.min(np.abs(gap)) > 0.01 and gap.min() < 0 < gap.max()

    return redraw(lambda: {name: away_from_zero(rng, shape) for name in names}, apart)


def gate_cases(signature: str, special: Callable[[Values], Case] | None = None) -> Cases:
    """Cases for the inputs named in `signature`. `special` makes one more from arrays of shape (6,)."""

    def cases(rng: np.random.Generator) -> Iterator[Case]:
        names = signature.split()
        yield Case({name: float(pair[0]) for name, pair in draw(rng, names, (2,)).items()}, "plain numbers")
        yield Case(draw(rng, names, (7,)))
        yield Case(draw(rng, names, (3, 4)))
        yield special(draw(rng, names, (6,))) if special else Case(draw(rng, names, (2, 1, 3)))

    return cases


def with_zeros(inputs: Values) -> Case:
    inputs["x"][:2] = inputs["y"][1:3] = 0
    return Case(inputs, "some inputs are zero")


def with_ties(inputs: Values) -> Case:
    inputs["y"][::2] = inputs["x"][::2]
    return Case(inputs, "x equals y in places", judge=shared_at_ties if "dout" in inputs else None)


def with_extremes(inputs: Values) -> Case:
    inputs["x"][:2] = 1000, -1000
    return Case(inputs, "inputs of 1000 and -1000")


def pair(
    gate: str,
    inputs: str,
    special: Callable[[Values], Case] | None,
    forward_mistakes: tuple[Mistake, ...],
    backward_mistakes: tuple[Mistake, ...],
) -> list[Exercise]:
    gradients = backward(*(f"d{name}" for name in inputs.split()))
    qualified = gate == "sigmoid"  # Assignment 2 has a layer of this name
    first = Exercise(
        f"gates:{gate}_forward",
        0.5,
        gate_cases(inputs, special),
        forward,
        forward_mistakes,
        qualified=qualified,
    )
    return [
        first,
        Exercise(
            f"gates:{gate}_backward",
            points=1,
            cases=gate_cases(f"{inputs} dout", special),
            driver=gradients,
            mistakes=backward_mistakes,
            cache_from=first.id,
            qualified=qualified,
            equivalent=EQUIVALENT.get(gate, {}),
        ),
    ]


LOCAL_ONLY = (
    "This is only the gate's own slope. The chain rule also needs to know how much the final result cares "
    "about the gate's output, and that is what dout says."
)

ADD_FORWARD = (
    Mistake(
        "everything summed",
        "The output is one number. The gate adds element by element, so it keeps its inputs' shape.",
        {"x + y": "np.sum([x, y])"},
    ),
)
ADD_BACKWARD = (
    Mistake("dout ignored", LOCAL_ONLY, {"dout, dout": "np.ones_like(dout), np.ones_like(dout)"}),
    Mistake(
        "gradient halved",
        "The gradient is being shared out between the inputs. Raise x by a little: by how much does x + y "
        "rise? The other input takes nothing away from that.",
        {"dout, dout": "dout / 2, dout / 2"},
    ),
)
MULTIPLY_FORWARD = (
    Mistake(
        "dot product",
        "This is a dot product, which adds the products up. The gate multiplies element by element.",
        {"x * y": "np.dot(x, y)"},
    ),
)
MULTIPLY_BACKWARD = (
    Mistake("dout ignored", LOCAL_ONLY, {"y * dout, x * dout": "y, x"}),
    Mistake(
        "inputs not swapped",
        "Each gradient uses its own input. Hold y fixed and raise x by a little: which of the two decides "
        "how much x * y changes?",
        {"y * dout, x * dout": "x * dout, y * dout"},
    ),
    Mistake(
        "input recovered by division",
        "Dividing the product by one input gives the other, except where that input is zero. Keep what the "
        "backward pass needs in the cache.",
        {"y * dout, x * dout": "x * y / x * dout, x * y / y * dout"},
    ),
)
MAX_FORWARD = (
    Mistake(
        "largest of everything",
        "The output is the one largest number. The gate compares x and y position by position, and NumPy "
        "has a different function for that.",
        {"np.maximum(x, y)": "np.max([x, y])"},
    ),
    Mistake(
        "one comparison for the whole array",
        "Python's own max and if need a single true or false, but comparing arrays gives one for each "
        "position. Use an operation that works element by element.",
        {"np.maximum(x, y)": "max(x, y)"},
    ),
)
MAX_BACKWARD = (
    Mistake("dout ignored", LOCAL_ONLY, {"(x >= y) * dout, (x < y) * dout": "1.0 * (x >= y), 1.0 * (x < y)"}),
    Mistake(
        "gradient to the smaller input",
        "The gradient goes to the input that lost. A small change in that one does not move the output.",
        {"(x >= y) * dout, (x < y) * dout": "(x < y) * dout, (x >= y) * dout"},
    ),
    Mistake(
        "gradient lost at ties",
        "Where x equals y, neither gets any gradient. Yet max(x, x) is x, whose slope is 1.",
        {"x >= y": "x > y"},
    ),
    Mistake(
        "gradient scaled by the winner",
        "The gradient is multiplied by the winning input. The output simply equals that input: what is the "
        "slope of a function that returns its argument?",
        {"(x >= y) * dout, (x < y) * dout": "(x >= y) * x * dout, (x < y) * y * dout"},
    ),
)
SIGMOID_FORWARD = (
    Mistake(
        "sign of the exponent",
        "This curve falls from 1 to 0, and the sigmoid rises. Check the sign of the exponent.",
        {"np.exp(-x)": "np.exp(x)"},
    ),
    Mistake(
        "infinity over infinity",
        "The formula is right on paper, but for a large x its top and bottom both overflow, and infinity "
        "over infinity is NaN. Use a form in which an overflow can do no harm.",
        {"1 / (1 + np.exp(-x))": "np.exp(x) / (1 + np.exp(x))"},
    ),
)
SIGMOID_BACKWARD = (
    Mistake("dout ignored", LOCAL_ONLY, {" * dout": ""}),
    Mistake(
        "sigmoid applied twice",
        "The slope is taken at the gate's output as if that were its input. Check which of the two your "
        "cache holds.",
        {"out = cache": "out = 1 / (1 + np.exp(-cache))"},
    ),
    Mistake(
        "infinity over infinity",
        "The formula is right on paper, but for a very negative x its top and bottom both overflow. The "
        "slope can be written with the gate's output alone, which never does.",
        {"out * (1 - out)": "(1 / np.float64(out) - 1) / (1 / np.float64(out)) ** 2"},
    ),
)

EXERCISES = [
    *pair("add", "x y", None, ADD_FORWARD, ADD_BACKWARD),
    *pair("multiply", "x y", with_zeros, MULTIPLY_FORWARD, MULTIPLY_BACKWARD),
    *pair("max", "x y", with_ties, MAX_FORWARD, MAX_BACKWARD),
    *pair("sigmoid", "x", with_extremes, SIGMOID_FORWARD, SIGMOID_BACKWARD),
]
