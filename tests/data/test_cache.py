import numpy as np
import pytest

from cs231n_lib.data.cache import building, cached_arrays


def test_arrays_are_computed_once(cache):
    cached_arrays("entry-v1", lambda: {"a": np.arange(3)})
    assert cached_arrays("entry-v1", pytest.fail)["a"].tolist() == [0, 1, 2]


def test_an_interrupted_entry_leaves_nothing(cache):
    with pytest.raises(KeyboardInterrupt), building(cache / "entry") as scratch:
        (scratch / "half").touch()
        assert not (cache / "entry").exists()
        raise KeyboardInterrupt
    assert list(cache.iterdir()) == []


def test_of_two_builders_the_first_to_finish_wins(cache):
    with building(cache / "entry") as slow:
        (slow / "slow").touch()
        with building(cache / "entry") as quick:
            (quick / "quick").touch()
    assert sorted(path.name for path in cache.rglob("*")) == ["entry", "quick"]


def test_an_entry_whose_files_were_deleted_is_built_again(cache):
    (cache / "entry").mkdir(parents=True)
    cached_arrays("entry", lambda: {"a": np.arange(3)})
    assert (cache / "entry" / "a.npy").exists()


def test_a_cache_that_cannot_be_written_still_gives_the_arrays(cache):
    cache.touch()
    assert cached_arrays("entry", lambda: {"a": np.arange(2)})["a"].tolist() == [0, 1]
