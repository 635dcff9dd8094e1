"""Figures for the RNN and LSTM notebooks."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np


def show_gradient_reach(curves: Mapping[str, np.ndarray]) -> None:
    """Plot named results of `gradient_reach` on a logarithmic axis."""
    _, ax = plt.subplots(figsize=(7.5, 3.4), dpi=80, layout="constrained")
    for label, norms in curves.items():
        ax.semilogy(norms, label=label)
    ax.axhline(1, color="grey", linewidth=0.8, linestyle=":")
    ax.set(xlabel="steps back in time", ylabel="gradient norm, relative to the last step")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()


def show_character_training(runs: Mapping[str, Mapping[str, np.ndarray]]) -> None:
    """Plot named results of `train_characters`: the loss, and the gradient's norm before clipping."""
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3), dpi=80, layout="constrained")
    for label, run in runs.items():
        left.plot(run["loss"], label=label, linewidth=1)
        right.semilogy(run["norm"], linewidth=1)
    left.set(xlabel="update", ylabel="loss per character", ylim=(0, None))
    right.set(xlabel="update", ylabel="gradient norm before clipping")
    left.legend()
    plt.show()


def show_accuracies(histories: Mapping[str, Sequence[float]], chance: float) -> None:
    """Plot named validation accuracies, one for each epoch, against the accuracy of a guess."""
    _, ax = plt.subplots(figsize=(7.5, 3.2), dpi=80, layout="constrained")
    for label, history in histories.items():
        ax.plot(np.arange(len(history)) + 1, 100 * np.array(history), marker="o", label=label)
    ax.axhline(100 * chance, color="grey", linestyle=":", label="guessing")
    ax.set(xlabel="epoch", ylabel="validation accuracy (%)", ylim=(0, 105))
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()


def show_gates(traces: Mapping[str, np.ndarray], symbols: Sequence[str]) -> None:
    """Draw the result of `trace_gates`: a column for each symbol read, and a row for each hidden unit."""
    figure, axes = plt.subplots(2, 2, figsize=(10, 5.4), dpi=80, layout="constrained")
    for ax, (name, values) in zip(axes.flat, traces.items(), strict=True):
        if name == "cell":
            limit = np.abs(values).max()
            image = ax.imshow(values.T, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
        else:
            image = ax.imshow(values.T, cmap="viridis", vmin=0, vmax=1, aspect="auto")
        figure.colorbar(image)
        ax.set_xticks(range(len(symbols)), symbols, fontsize=8)
        ax.set(title=name, xlabel="letter read", ylabel="hidden unit")
    plt.show()


def show_word_counts(counts: np.ndarray, words: Sequence[str]) -> None:
    """Plot how often each word occurs against its index, and name a few. Index 0, <UNK>, is left out."""
    _, ax = plt.subplots(figsize=(6.5, 3.2), dpi=80, layout="constrained")
    ax.loglog(np.arange(1, len(counts)), counts[1:], ".")
    for index in np.unique(np.geomspace(1, len(counts) - 1, 7).astype(int)):
        place = (index, counts[index])
        ax.annotate(repr(words[index]), place, (0, 5), textcoords="offset points", parse_math=False)
    ax.margins(0.1)
    ax.set(xlabel="index in the vocabulary", ylabel="occurrences in the text")
    plt.show()
