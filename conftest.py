"""Settings for nbval, which runs the notebooks in `assignments/`."""

import os

os.environ.pop("CS231N_DATASET", None)  # the stored outputs are from the built-in data


def pytest_collectstart(collector):
    # A check's plain text and score are compared exactly. Its HTML may quote an accuracy, which varies.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
