"""The training loop, with its rate schedules, augmentation and checkpoints."""

from cs231n_lib.solver.augmentation import flip_and_shift
from cs231n_lib.solver.schedules import cosine, one_cycle, step_decay
from cs231n_lib.solver.state import Model
from cs231n_lib.solver.training import Solver

__all__ = ["Model", "Solver", "cosine", "flip_and_shift", "one_cycle", "step_decay"]
