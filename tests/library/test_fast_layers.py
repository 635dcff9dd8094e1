"""The fast layers agree with the naive ones, keep their promises about threads, and refuse bad shapes."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from cs231n_lib import fast_layers, layers, workspace
from cs231n_lib.fast_layers.threads import each
from cs231n_lib.solver import Solver

HALVE = {"pool_height": 2, "pool_width": 2, "stride": 2}
SAME = {"stride": 1, "pad": 1}
few = st.integers(1, 4)


def whole_numbers(seed, *shapes, dtype=np.float64):
    """Sums of these are exact, so equal maxima are common and stay equal."""
    rng = np.random.default_rng(seed)
    return [rng.integers(-1, 2, shape).astype(dtype) for shape in shapes]


def fast(x, w, b, conv_param=SAME, pool_param=HALVE, **options):
    out, cache = fast_layers.conv_pool_forward_fast(x, w, b, conv_param, pool_param)
    return out, *fast_layers.conv_pool_backward_fast(*whole_numbers(1, out.shape), cache, **options)


def naive(x, w, b, conv_param=SAME, pool_param=HALVE):
    out, conv_cache = layers.conv_forward_naive(x, w, b, conv_param)
    out, pool_cache = layers.max_pool_forward_naive(out, pool_param)
    dout = layers.max_pool_backward_naive(*whole_numbers(1, out.shape), pool_cache)
    return out, *layers.conv_backward_naive(dout, conv_cache)


@given(few, st.sampled_from([1, 3, 8]), st.tuples(few, few), few, st.integers(0, 5), st.tuples(few, few), few)
def test_equal_to_the_naive_layers_ties_included(N, C, kernel, stride, pad, window, pool_stride):
    arrays = whole_numbers(0, (N, C, 16, 17), (2, C, *kernel), 2)
    pool_param = {"pool_height": window[0], "pool_width": window[1], "stride": pool_stride}
    settings = {"stride": stride, "pad": pad}, pool_param
    np.testing.assert_equal(fast(*arrays, *settings), naive(*arrays, *settings))


def test_pooling_inside_a_large_convolution_settles_ties_alike():
    arrays = whole_numbers(0, (9, 3, 25, 28), (24, 3, 7, 7), 24)
    np.testing.assert_equal(fast(*arrays), naive(*arrays))


@pytest.mark.parametrize(
    ("given_type", "result_type"),
    [(np.float32, np.float32), (np.float16, np.float32), (np.int8, np.float32), (np.int64, np.float64)],
)
def test_any_dtype(given_type, result_type):
    shapes = (2, 3, 6, 8), (4, 3, 3, 3), 4
    results = fast(*whole_numbers(0, *shapes, dtype=given_type))
    assert {array.dtype for array in results} == {np.dtype(result_type)}
    np.testing.assert_equal(results, naive(*whole_numbers(0, *shapes)))


def test_inputs_may_be_read_only_and_in_any_layout():
    x, w, b = whole_numbers(0, (3, 8, 12, 5), (4, 5, 3, 3), 4)
    for view in (x.transpose(0, 3, 1, 2), x.transpose(0, 3, 2, 1)[::-1, :, ::2]):
        view.flags.writeable = w.flags.writeable = False
        for pad in (0, 1):
            conv_param = {"stride": 1, "pad": pad}
            np.testing.assert_equal(fast(view, w, b, conv_param), naive(view, w, b, conv_param))


def test_work_can_be_skipped():
    x, w, b = whole_numbers(0, (2, 3, 6, 8), (4, 3, 3, 3), 4)
    out, dx, dw, db = fast(x, w, b)
    np.testing.assert_equal(fast(x, w, b, need_dx=False), (out, None, dw, db))
    np.testing.assert_equal(fast(x, w, b, need_dw=False), (out, dx, None, None))
    without_bias = fast_layers.conv_pool_forward_fast(x, w, None, SAME, HALVE, need_cache=False)
    np.testing.assert_equal(without_bias, (out - b[:, None, None], None))


@pytest.mark.parametrize("pool_param", [HALVE, HALVE | {"pool_height": 3}])
def test_threads_change_no_result_and_give_blas_back(monkeypatch, pool_param):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    arrays = whole_numbers(0, (35, 3, 32, 32), (24, 3, 3, 3), 24)
    with threadpool_limits(1, "blas"):
        alone = fast(*arrays, pool_param=pool_param)
    with threadpool_limits(3, "blas"):
        before = threadpool_info()
        np.testing.assert_equal(fast(*arrays, pool_param=pool_param), alone)
        assert threadpool_info() == before
    if any(library["user_api"] == "blas" for library in before):
        assert any(thread.name.startswith("fast_layers") for thread in threading.enumerate())


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs Linux")
def test_parts_run_on_different_cores_and_the_caller_gets_its_own_back(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    before = os.sched_getaffinity(0)

    def look(part):
        with fast_layers.shared_cores() as threads:
            return os.sched_getaffinity(0), threads

    with threadpool_limits(2, "blas"), fast_layers.shared_cores():
        (first, nested), (second, _) = each(look, [0, 1], 2)
    assert first | second == before == os.sched_getaffinity(0) and nested == 1
    assert len(before) == 1 or not first & second
    with pytest.raises(ZeroDivisionError):
        each(lambda part: 1 / part, [0, 1], 2)
    assert os.sched_getaffinity(0) == before


@pytest.mark.parametrize(("images", "blas_threads"), [(2, "2"), (64, "1")])
def test_no_thread_for_small_inputs_or_when_told(images, blas_threads):
    program = f"""
import sys, threading
import numpy as np
from cs231n_lib import fast_layers
x, w = np.ones(({images}, 3, 32, 32)), np.ones((32, 3, 3, 3))
out, cache = fast_layers.conv_pool_forward_fast(x, w, None, {SAME}, {HALVE})
fast_layers.conv_pool_backward_fast(out, cache)
unwanted = [name for name in sys.modules if name.startswith(("threadpoolctl", "cs231n_lib.layers"))]
print(threading.active_count(), unwanted)
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": blas_threads}
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=workspace.ROOT, env=environment)
    assert printed.split() == [b"1", b"[]"]


@pytest.mark.parametrize(
    ("shapes", "settings", "message"),
    [
        ([(2, 8, 8, 3), (4, 3, 3, 3), 4], [], r"but have \(2, 8, 8, 3\)"),
        ([(2, 3, 8, 8), (4, 3, 3, 3), 1], [], "must have shapes"),
        ([(0, 3, 8, 8), (4, 3, 3, 3), 4], [], "not be empty"),
        ([(2, 3, 2, 8), (4, 3, 5, 5), 4], [], "does not fit"),
        ([(2, 3, 8, 8), (4, 3, 3, 3), 4], [{"stride": 0, "pad": 1}], "at least 1"),
        ([(2, 3, 8, 8), (4, 3, 3, 3), 4], [SAME, HALVE | {"pad": 2}], "only padding"),
    ],
)
def test_bad_input_is_explained(shapes, settings, message):
    with pytest.raises(ValueError, match=message):
        fast(*whole_numbers(0, *shapes), *settings)


def test_an_upstream_gradient_of_the_wrong_shape_is_refused():
    out, cache = fast_layers.conv_forward_fast(*whole_numbers(0, (2, 3, 6, 8), (4, 3, 3, 3), 4), SAME)
    with pytest.raises(ValueError, match=r"\(2, 4, 6, 8\), but has shape \(2, 4, 5, 8\)"):
        fast_layers.conv_backward_fast(out[:, :, 1:], cache)


@pytest.mark.parametrize("convolves", [True, False])
def test_the_solver_keeps_the_cores_from_blas_only_for_models_that_share_them(monkeypatch, convolves):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    seen = []

    class Model:
        params = {"w": np.ones((32, 3, 5, 5))}

        def loss(self, X, y=None):
            seen.append(
                {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}
            )
            if convolves:
                fast_layers.conv_forward_fast(X, self.params["w"], None, SAME)
            return 1.0, self.params

    data = {"X_train": np.ones((48, 3, 32, 32)), "y_train": np.zeros(48, int)}
    with threadpool_limits(2, "blas"):
        Solver(Model(), data, batch_size=16, num_epochs=1, metric=lambda model: 0, verbose=False).train()
    if not seen[0]:
        pytest.skip("this BLAS does not tell its threads")
    assert list(map(min, seen)) == ([2, 1, 1] if convolves else [2, 2, 2])
