"""One thing that is wrong with one output of one case."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """`problem` is shown for every case, so it holds no value or text that the checked code produced.

    `detail` may, and is shown only for visible cases.
    """

    output: str  # the output's name, or "" for the call as a whole
    kind: str  # a stable word or two; known mistakes in random code are told apart by it
    problem: str  # a clause, such as "the mask drops too many units"
    detail: str = ""  # such as "it kept 30%, expected 70%"
    warning: bool = False  # costs no points
