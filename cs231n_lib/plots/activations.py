"""Activation functions, and the values that flow through a deep network."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np

from cs231n_lib import layers


def show_activations(names: Sequence[str], **settings: Mapping[str, float]) -> None:
    """Draw these activations of `cs231n_lib.layers` and their slopes, leaving out any not yet written.

    A keyword such as leaky_relu={"slope": 0.1} is passed on to that forward pass.
    """
    x = np.linspace(-4, 4, 400)
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3), dpi=80, layout="constrained")
    for name in names:
        try:
            out, cache = getattr(layers, f"{name}_forward")(x.copy(), **settings.get(name, {}))
            slope = getattr(layers, f"{name}_backward")(np.ones_like(x), cache)
        except NotImplementedError:
            print(f"{name} is not written yet, so it is left out.")
            continue
        left.plot(x, out, label=name, alpha=0.8)
        right.plot(x, slope, alpha=0.8)
    left.set(xlabel="input", ylabel="output", ylim=(-1.3, 2.5))
    right.set(xlabel="input", ylabel="slope")
    if left.lines:
        left.legend()
    plt.show()


def show_histograms(runs: Mapping[str, Sequence[np.ndarray]], span: tuple[float, float]) -> None:
    """A row of histograms for each run, one for each layer's values, under their root mean square.

    Values outside `span` are counted at its ends.
    """
    depth = max(map(len, runs.values()))
    size = (9.5, 0.4 + 1.3 * len(runs))
    figure, axes = plt.subplots(
        len(runs), depth, figsize=size, dpi=80, squeeze=False, sharex=True, layout="constrained"
    )
    for row, (label, values) in zip(axes, runs.items(), strict=True):
        for layer, (ax, value) in enumerate(zip(row, values, strict=False), 1):
            ax.stairs(*np.histogram(np.clip(value, *span), bins=31, range=span), fill=True)
            ax.set_title(f"layer {layer}: {np.sqrt(np.mean(np.square(value))):.2g}", fontsize=9)
            ax.set_yticks([])
        row[0].set_ylabel(f"{label}\n(count)", fontsize=9)
    figure.supxlabel("activation", fontsize=10)
    plt.show()
