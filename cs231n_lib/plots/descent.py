"""The paths that update rules take down a loss of two weights."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np

EXTENT = 5


def show_paths(curvature: np.ndarray, paths: Mapping[str, np.ndarray]) -> None:
    """Draw each path, of shape (steps, 2), on the contours of the loss 0.5 * w @ curvature @ w."""

    def loss(w: np.ndarray) -> np.ndarray:
        return 0.5 * np.sum((w @ curvature) * w, axis=-1)

    ticks = np.linspace(-EXTENT, EXTENT, 121)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    size = (min(3.2 * len(paths), 10.5), 3.2 if len(paths) < 4 else 2.7)
    _, axes = plt.subplots(
        1, len(paths), figsize=size, dpi=80, squeeze=False, sharey=True, layout="constrained"
    )
    for index, (ax, (label, path)) in enumerate(zip(axes[0], paths.items(), strict=True)):
        ax.contour(ticks, ticks, loss(grid), levels=np.geomspace(0.03, 30, 8), colors="0.8", linewidths=0.7)
        ax.plot(*path.T, marker=".", markersize=3, linewidth=0.8, color=f"C{index}")
        ax.plot(0, 0, "k+")
        ax.set(xlabel="$w_1$", xlim=(-EXTENT, EXTENT), ylim=(-EXTENT, EXTENT), aspect="equal")
        ax.set_title(f"{label}\nfinal loss {loss(path[-1]):.2g}", fontsize=10)
    axes[0, 0].set_ylabel("$w_2$")
    plt.show()
