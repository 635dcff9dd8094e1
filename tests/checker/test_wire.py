import contextlib

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.checker import wire
from autograder.checker.job import Run
from autograder.checker.replies import read_replies

ARRAYS = arrays.arrays(
    st.sampled_from([bool, np.uint8, np.int64, np.float32, np.float64, "U3"]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)
LEAVES = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.binary(max_size=5)
    | ARRAYS
)
KEYS = st.sampled_from(
    ["outputs", "raised", "type", "text", "places", "used", "changed", "accidents", "array", 3]
)
VALUES = st.recursive(
    LEAVES, lambda v: st.lists(v, max_size=3) | st.tuples(v, v) | st.dictionaries(KEYS, v), max_leaves=8
)


@given(VALUES)
@settings(max_examples=100)
def test_values_survive_the_trip(value):
    back = wire.decode(wire.encode(value))
    assert type(back) is type(value)
    np.testing.assert_equal(back, value)


@given(VALUES, st.data())
@settings(max_examples=100)
def test_damaged_bytes_raise_only_malformed(value, data):
    encoded = bytearray(wire.encode(value))
    encoded[data.draw(st.integers(0, len(encoded) - 1))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(wire.Malformed):
        assert len(wire.encode(wire.decode(bytes(encoded)))) < 2 * len(encoded) + 100


@given(st.lists(VALUES, max_size=3), st.binary(max_size=20))
@example([np.array(False)], b"")
def test_whatever_a_worker_writes_gives_one_reply_per_case(values, junk):
    replies = read_replies(Run("exited", b"".join(map(wire.frame, values)) + junk), 4)
    assert len(replies) == 4
    assert replies[-1].raised


def test_an_array_that_claims_to_be_huge_or_to_hold_objects_is_refused():
    for header in (b'{"array":["<f8",[1000000000000]]}', b'{"array":["O",[1]]}', b'{"bytes":-1}'):
        with np.testing.assert_raises(wire.Malformed):
            wire.decode(wire.LENGTH.pack(len(header)) + header + bytes(8))
