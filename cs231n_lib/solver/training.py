"""Minibatch training of any model that has `params` and `loss(X, y)`."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from cs231n_lib.fast_layers.threads import TAKEN, shared_cores
from cs231n_lib.solver import validation
from cs231n_lib.solver.augmentation import Augmentation
from cs231n_lib.solver.checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from cs231n_lib.solver.schedules import Schedule
from cs231n_lib.solver.state import Arrays, restore, snapshot

# The attributes that a checkpoint keeps beside the arrays.
RECORD = ("epoch", "best_val_acc", "loss_history", "rate_history", "train_acc_history", "val_acc_history")


@dataclass(eq=False, repr=False)
class Solver:
    """Trains a model, measures it after every epoch, and leaves it as it was at its best.

        solver = Solver(model, data, update_rule="adam", optim_config={"learning_rate": 1e-3}, num_epochs=5)
        solver.train()
        solver.plot()

    Args:
        model: See `Model`. Its parameters keep their dtype.
        data: "X_train" and "y_train", and "X_val" and "y_val" unless there is a `metric`.
        update_rule: The name of a rule in `cs231n_lib.optim`, or a function like those.
        optim_config: The rule's settings, such as "learning_rate".
        lr_decay: A factor for the learning rate after each epoch.
        schedule: Another factor, for each step: `cosine()`, `one_cycle()` or `step_decay()`.
        weight_decay: Each step also shrinks the weights by this times the learning rate, outside the update
            rule, as AdamW does. Biases and the norms' scales and shifts are spared.
        batch_size: An epoch is as many full batches as the training set holds.
        shuffle: False to take the batches in order.
        augment: Changes each training batch at random, such as `flip_and_shift()`.
        preprocess: Turns a batch of X, augmented or not, into the model's input. With it, a large data set
            can stay in memory as bytes.
        transform_grads: Takes the dict of gradients and returns the one to use, for instance clipped.
        metric: Takes the model and returns its validation score, in place of accuracy.
        metric_name: What to call that score.
        lower_is_better: True if that score is a loss.
        keep_best: False to end with the last epoch's weights, for instance to study overfitting.
        num_train_samples, num_val_samples: How many examples accuracy is measured on. None for all.
        checkpoint_name: A file to write after every epoch, for `load_checkpoint`. ".npz" is added.
        verbose: Whether to show a progress bar and a line for at most twelve of the epochs.
        print_every: How many steps the loss on the progress bar is averaged over.
        seed: For the order of the examples and for augmentation. None takes it from `np.random`.

    Attributes:
        loss_history, rate_history: The loss and the learning rate of each step.
        train_acc_history, val_acc_history: The scores after each epoch. With a `metric`, the first is empty.
        best_val_acc: The validation score of the weights that are kept.
        diverged: Whether training stopped because the loss blew up.
    """

    model: Any
    data: Mapping[str, Any]
    _: KW_ONLY
    update_rule: str | validation.UpdateRule = "sgd"
    optim_config: Mapping[str, Any] = field(default_factory=dict)
    lr_decay: float = 1.0
    schedule: Schedule | None = None
    weight_decay: float = 0.0
    batch_size: int = 100
    num_epochs: int = 10
    shuffle: bool = True
    augment: Augmentation | None = None
    preprocess: Callable[[np.ndarray], np.ndarray] | None = None
    transform_grads: Callable[[Arrays], Arrays] | None = None
    metric: Callable[[Any], float] | None = None
    metric_name: str = "accuracy"
    lower_is_better: bool = False
    keep_best: bool = True
    num_train_samples: int | None = 1000
    num_val_samples: int | None = None
    checkpoint_name: str | Path | None = None
    verbose: bool = True
    print_every: int = 10
    seed: int | None = None

    def __post_init__(self) -> None:
        validation.require_split(self.data, "train")
        if self.metric is None:
            validation.require_split(self.data, "val")
        counts = ("batch_size", "num_epochs", "num_train_samples", "num_val_samples", "print_every")
        validation.require_counts(**{name: getattr(self, name) for name in counts})
        self._rule = validation.find_rule(self.update_rule)
        self.optim_config = validation.rule_settings(self._rule, self.optim_config)
        self._reset_rule()
        self.rng = np.random.default_rng(np.random.randint(2**31 - 1) if self.seed is None else self.seed)
        self._dtype = np.result_type(*self.model.params.values())
        self.steps_per_epoch = max(len(self.data["X_train"]) // self.batch_size, 1)

        self._shares_cores = False

        self.epoch = 0
        self.diverged = False
        self.loss_history: list[float] = []
        self.rate_history: list[float] = []
        self.train_acc_history: list[float] = []
        self.val_acc_history: list[float] = []
        self.best_val_acc = math.inf if self.lower_is_better else -math.inf
        self._best: Arrays = {}

    def train(self) -> None:
        """Train until `num_epochs` are done, and leave the model with the weights that validated best.

        It is safe to interrupt: the model is left at its best so far, and `train()` carries on from there.
        A loss that blows up ends the training with advice but no exception, so that a search can go on.
        """
        if self.epoch >= self.num_epochs:
            print(f"All {self.num_epochs} epochs are done. Raise solver.num_epochs to train for longer.")
            return
        self._best = self._best or snapshot(self.model)
        self.diverged = False
        for history in (self.loss_history, self.rate_history):
            del history[self.epoch * self.steps_per_epoch :]  # an unfinished epoch starts again
        try:
            # Overflow is reported once, as divergence, and not as a page of warnings.
            with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
                while self.epoch < self.num_epochs and not self.diverged:
                    self._run_epoch()
                    self._finish_epoch()
        except KeyboardInterrupt:
            if self.loss_history and self._is_finite():
                self._keep_if_best(self._validate())
            print("Interrupted. The model keeps its best weights so far, and train() would carry on.")
            raise
        finally:
            restore(self.model, self._best)

    def batches(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """One epoch: `steps_per_epoch` pairs of X and y. A subclass may make them in another way."""
        X, y = self.data["X_train"], self.data["y_train"]
        order = self.rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
        for step in range(self.steps_per_epoch):
            batch = order[step * self.batch_size : (step + 1) * self.batch_size]
            yield X[batch], y[batch]

    def loss_and_grads(self, X: np.ndarray, y: np.ndarray) -> tuple[float, Arrays]:
        """The model's loss and gradients on one batch. A subclass may get them in another way."""
        return self._loss(X, y)

    def check_accuracy(
        self, X: np.ndarray, y: np.ndarray, num_samples: int | None = None, batch_size: int = 100
    ) -> float:
        """The share of X that the model classifies as y, on all of it or on a fixed sample."""
        chosen = np.sort(np.random.default_rng(0).permutation(len(X))[:num_samples])
        batches = np.array_split(chosen, math.ceil(len(chosen) / batch_size))
        predicted = [self._loss(self._prepare(X[batch])).argmax(axis=1) for batch in batches]
        return float(np.mean(np.concatenate(predicted) == y[chosen]))

    def plot(self) -> None:
        """Draw the learning curves."""
        from cs231n_lib.plots.learning_curves import show_training  # matplotlib is slow to import

        show_training(self)

    def load_checkpoint(self, name: str | Path | None = None) -> None:
        """Go back to the end of the last epoch in a checkpoint, by default this Solver's own.

        Make the model and the Solver as before, call this, and then `train()`. If the run had finished, the
        model gets its best weights.
        """
        path = self._checkpoint_path(name)
        saved = read_checkpoint(path)
        validation.require_like_params(f"The checkpoint {path}", saved.latest, self.model.params)
        if extra := sorted(saved.optim_configs.keys() - self.model.params.keys()):
            raise ValueError(f"The checkpoint {path} is of another model, with a parameter {extra[0]!r}.")
        if saved.record["update_rule"] != self._rule.__name__:
            raise ValueError(
                f"{path} was trained with update_rule={saved.record['update_rule']!r}. Use that."
            )
        restore(self.model, saved.latest if saved.record["epoch"] < self.num_epochs else saved.best)
        self._best, self.optim_configs = saved.best, saved.optim_configs
        self.rng.bit_generator.state = saved.record["rng"]
        for attribute in RECORD:
            setattr(self, attribute, saved.record[attribute])

    def _loss(self, *batch: np.ndarray) -> Any:
        """Once the model is seen to use the fast layers' threads, they keep the cores for its whole pass."""
        TAKEN.set(False)
        with shared_cores() if self._shares_cores else nullcontext():
            result = self.model.loss(*batch)
        self._shares_cores = TAKEN.get()
        return result

    def _run_epoch(self) -> None:
        from tqdm import tqdm  # kept out of the checks, which import this module

        title = f"epoch {self.epoch + 1}/{self.num_epochs}"
        style: dict[str, Any] = {"leave": False, "file": sys.stdout, "delay": 1, "mininterval": 0.5}
        with tqdm(self.batches(), title, self.steps_per_epoch, disable=not self.verbose, **style) as bar:
            for X, y in bar:
                self._step(self.augment(X, self.rng) if self.augment else X, y)
                if self.diverged:
                    break
                bar.set_postfix(loss=f"{np.mean(self.loss_history[-self.print_every :]):.3f}", refresh=False)

    def _step(self, X: np.ndarray, y: np.ndarray) -> None:
        rate = self.optim_config["learning_rate"] * self.lr_decay**self.epoch
        if self.schedule:
            rate *= self.schedule(len(self.loss_history) / (self.num_epochs * self.steps_per_epoch))
        loss, grads = self.loss_and_grads(self._prepare(X), y)
        self.loss_history.append(float(loss))
        self.rate_history.append(float(rate))
        self.diverged = validation.has_diverged(self.loss_history)
        if self.diverged:
            return

        validation.require_like_params("The dict of gradients", grads, self.model.params)
        if self.transform_grads:
            grads = self.transform_grads(grads)
        for name, w in self.model.params.items():
            if self.weight_decay and w.ndim > 1 and not name.startswith(("gamma", "beta")):
                w = w * float(1 - rate * self.weight_decay)
            config = self.optim_configs[name] | {"learning_rate": float(rate)}
            next_w, self.optim_configs[name] = self._rule(w, grads[name].astype(w.dtype, copy=False), config)
            self.model.params[name] = next_w.astype(w.dtype, copy=False)

    def _finish_epoch(self) -> None:
        if self.diverged or not self._is_finite():
            self.diverged = True
            self._reset_rule()  # what it remembers is spoilt too
            print(validation.divergence_advice(self.loss_history, self.optim_config["learning_rate"]))
            return

        score = self._validate()
        self._keep_if_best(score)
        line = f"loss {np.mean(self.loss_history[-self.steps_per_epoch :]):.3f}"
        if self.metric is None:
            accuracy = self.check_accuracy(self.data["X_train"], self.data["y_train"], self.num_train_samples)
            self.train_acc_history.append(accuracy)
            line += f", training accuracy {accuracy:.3f}"
        self.val_acc_history.append(score)
        self.epoch += 1

        if self.verbose and (self.num_epochs - self.epoch) % math.ceil(self.num_epochs / 12) == 0:
            print(f"epoch {self.epoch}/{self.num_epochs}: {line}, validation {self.metric_name} {score:.3f}")
        if self.checkpoint_name:
            record = {attribute: getattr(self, attribute) for attribute in RECORD}
            record |= {"rng": self.rng.bit_generator.state, "update_rule": self._rule.__name__}
            checkpoint = Checkpoint(snapshot(self.model), self._best, self.optim_configs, record)
            write_checkpoint(self._checkpoint_path(), checkpoint)

    def _reset_rule(self) -> None:
        self.optim_configs = {name: deepcopy(dict(self.optim_config)) for name in self.model.params}

    def _prepare(self, X: np.ndarray) -> np.ndarray:
        X = self.preprocess(X) if self.preprocess else X
        # Integers may be indices of words, so only floats take the model's precision.
        return X.astype(self._dtype, copy=False) if X.dtype.kind == "f" else X

    def _validate(self) -> float:
        if self.metric:
            return float(self.metric(self.model))
        return self.check_accuracy(self.data["X_val"], self.data["y_val"], self.num_val_samples)

    def _keep_if_best(self, score: float) -> None:
        # A tie goes to the later weights, which have had more training.
        is_best = score <= self.best_val_acc if self.lower_is_better else score >= self.best_val_acc
        if is_best or not self.keep_best:
            self._best, self.best_val_acc = snapshot(self.model), score

    def _is_finite(self) -> bool:
        return all(np.isfinite(value).all() for value in self.model.params.values())

    def _checkpoint_path(self, name: str | Path | None = None) -> Path:
        name = name or self.checkpoint_name
        if not name:
            raise ValueError("Name the checkpoint to load, or give the Solver a checkpoint_name.")
        return Path(str(name).removesuffix(".npz") + ".npz")
