"""How training went: one run, several runs together, and the results of a sweep over one setting."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

if TYPE_CHECKING:
    from cs231n_lib.solver import Solver

POINTS = 40  # on a smoothed curve of the loss


def show_training(solver: "Solver") -> None:
    """Draw one run's loss and scores, and its learning rate if that changed."""
    has_schedule = len(set(solver.rate_history)) > 1
    _, axes = plt.subplots(1, 2 + has_schedule, figsize=(9.5, 2.9), dpi=80, layout="constrained")
    epochs = np.arange(len(solver.loss_history)) / solver.steps_per_epoch
    axes[0].plot(epochs, solver.loss_history, color="C0", alpha=0.25, linewidth=0.6)
    _draw_loss(axes[0], solver, "C0")
    if solver.train_acc_history:
        _draw_scores(axes[1], solver.train_acc_history, "training", solver.metric_name)
    _draw_scores(axes[1], solver.val_acc_history, "validation", solver.metric_name)
    axes[1].legend()
    if has_schedule:
        axes[2].plot(epochs, solver.rate_history)
        axes[2].set(xlabel="epoch", ylabel="learning rate")
    plt.show()


def compare_training(solvers: Mapping[str, "Solver"]) -> None:
    """Draw the smoothed loss and the scores of several runs, each under its label."""
    has_accuracy = any(solver.train_acc_history for solver in solvers.values())
    figure, axes = plt.subplots(1, 2 + has_accuracy, figsize=(9.5, 3.2), dpi=80, layout="constrained")
    for index, (label, solver) in enumerate(solvers.items()):
        _draw_loss(axes[0], solver, f"C{index}")
        if has_accuracy:
            _draw_scores(axes[1], solver.train_acc_history, label, "training accuracy")
        _draw_scores(axes[-1], solver.val_acc_history, label, f"validation {solver.metric_name}")
    figure.legend(*axes[-1].get_legend_handles_labels(), loc="outside upper center", ncols=6, frameon=False)
    plt.show()


def show_sweep(
    setting: str, values: Sequence[float], accuracies: Mapping[str, Sequence[float]], log: bool = True
) -> None:
    """Draw accuracy against a setting, a line for each entry of `accuracies`."""
    figure, ax = plt.subplots(figsize=(7.5, 3), dpi=80, layout="constrained")
    for label, line in accuracies.items():
        ax.plot(values, line, marker="o", label=label)
    ax.set(xlabel=setting, ylabel="validation accuracy", xscale="log" if log else "linear")
    ax.set_xticks(values, [f"{value:g}" for value in values])
    ax.minorticks_off()
    figure.legend(loc="outside right upper", frameon=False)
    plt.show()


def _draw_loss(ax: Axes, solver: "Solver", colour: str) -> None:
    losses = np.array(solver.loss_history)
    spans = np.array_split(np.arange(len(losses)), min(POINTS, len(losses))) if len(losses) else []
    epochs = [span.mean() / solver.steps_per_epoch for span in spans]
    ax.plot(epochs, [losses[span].mean() for span in spans], color=colour)
    ax.set(xlabel="epoch", ylabel="training loss")


def _draw_scores(ax: Axes, scores: Sequence[float], label: str, name: str) -> None:
    ax.plot(range(1, len(scores) + 1), scores, marker=".", label=label)
    ax.set(xlabel="epoch", ylabel=name)
    ax.xaxis.set_major_locator(MaxNLocator(nbins=6, integer=True, min_n_ticks=1))
