import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import optim
from cs231n_lib.classifiers.fc_net import FullyConnectedNet
from cs231n_lib.solver import Solver, flip_and_shift, one_cycle, step_decay
from cs231n_lib.solver.state import snapshot

IMAGES = np.random.default_rng(0).integers(256, size=(260, 4, 4, 3), dtype=np.uint8)
LABELS = IMAGES.mean(axis=(1, 2)).argmax(axis=1)  # the strongest colour
DATA = {"X_train": IMAGES[:200], "y_train": LABELS[:200], "X_val": IMAGES[200:], "y_val": LABELS[200:]}
STEPS = 10


def make(data=DATA, hidden=12, normalization="batchnorm", **settings):
    np.random.seed(0)
    net = FullyConnectedNet([hidden], 48, 3, normalization=normalization)
    defaults = {
        "update_rule": "adam",
        "optim_config": {"learning_rate": 0.01},
        "batch_size": 20,
        "num_epochs": 4,
    }
    return Solver(net, data, **defaults | {"preprocess": lambda X: X / 128 - 1} | settings)


def assert_same(state, other):
    assert state.keys() == other.keys()
    for name in state:
        np.testing.assert_array_equal(state[name], other[name], err_msg=name)


def scripted(scores, states):
    """A metric that gives these scores, and notes the model's state each time."""
    scores = iter(scores)
    return lambda net: (states.append(snapshot(net)), next(scores))[1]


def at_step(number, action):
    """A gradient transform that acts on one step alone."""
    steps = itertools.count(1)
    return lambda grads: action(grads) if next(steps) == number else grads


def interrupt(grads):
    raise KeyboardInterrupt


def test_it_learns_and_reports_the_accuracy_of_the_model_that_it_leaves(capsys):
    solver = make(num_epochs=30, schedule=one_cycle(), augment=flip_and_shift(0))
    solver.train()
    assert solver.best_val_acc == max(solver.val_acc_history) > 0.8
    assert solver.check_accuracy(DATA["X_val"], DATA["y_val"], batch_size=7) == solver.best_val_acc
    assert len(solver.loss_history) == 30 * STEPS
    printed = capsys.readouterr()
    assert (printed.out.count("validation accuracy"), printed.err) == (10, "")
    assert "epoch 30/30" in printed.out


@pytest.mark.parametrize(
    ("settings", "best"), [({}, 1), ({"lower_is_better": True}, 2), ({"keep_best": False}, 3)]
)
def test_the_best_epoch_is_kept_with_its_running_statistics(settings, best):
    states = []
    solver = make(metric=scripted([5, 9, 2, np.nan], states), **settings)
    solver.train()
    assert "running_var1" in states[best]
    assert_same(snapshot(solver.model), states[best])


@pytest.mark.parametrize(("step", "scores", "best"), [(25, [9, 5, 4], 0), (25, [5, 4, 9], 2), (3, [1], 0)])
def test_an_interrupt_keeps_the_best_so_far_and_training_can_go_on(step, scores, best, capsys):
    states = []
    solver = make(metric=scripted(scores + [0] * 4, states), transform_grads=at_step(step, interrupt))
    with pytest.raises(KeyboardInterrupt):
        solver.train()
    assert "keeps its best weights" in capsys.readouterr().out
    assert_same(snapshot(solver.model), states[best])
    solver.train()
    assert (solver.epoch, len(solver.loss_history)) == (4, 4 * STEPS)


@pytest.mark.parametrize("step", [15, 20], ids=["within an epoch", "on its last step"])
def test_nan_weights_are_never_kept(step, capsys):
    states = []
    spoil = at_step(step, lambda grads: {name: grad * np.nan for name, grad in grads.items()})
    solver = make(metric=scripted([1, 2], states), transform_grads=spoil, verbose=False)
    solver.train()
    assert solver.diverged
    assert "ten times smaller than 0.01" in capsys.readouterr().out
    assert_same(snapshot(solver.model), states[0])
    solver.metric = lambda net: 0
    solver.train()
    assert (solver.diverged, solver.epoch) == (False, 4)


def test_a_finished_solver_leaves_the_model_alone():
    solver = make(num_epochs=1)
    solver.train()
    solver.model.params["W1"][:] = 7
    solver.train()
    assert np.all(solver.model.params["W1"] == 7)


@pytest.mark.filterwarnings("error")
def test_a_loss_that_blows_up_stops_the_training_early_and_quietly(capsys):
    solver = make(update_rule="sgd", optim_config={"learning_rate": 1e4}, normalization=None, num_epochs=50)
    solver.train()
    assert solver.diverged and solver.epoch < 3
    assert "diverged" in capsys.readouterr().out
    assert np.isfinite(solver.model.params["W1"]).all()


def test_nan_in_the_data_is_not_blamed_on_the_rate(capsys):
    make(preprocess=lambda X: X * np.nan).train()
    assert "before any update" in capsys.readouterr().out


def test_float32_survives_float64_data_settings_and_gradients():
    seen = set()

    def rule(w, dw, config):
        next_w, config = optim.adam(w, dw, config)
        seen.update(array.dtype for array in (w, dw, config["m"], config["v"]))
        return next_w.astype(np.float64), config

    solver = make(
        update_rule=rule,
        optim_config={"learning_rate": np.float64(0.01), "beta1": np.float64(0.8)},
        schedule=np.cos,
        weight_decay=np.float64(0.1),
        transform_grads=lambda grads: {name: grad.astype(np.float64) for name, grad in grads.items()},
    )
    solver.train()
    assert seen | {value.dtype for value in snapshot(solver.model).values()} == {np.dtype(np.float32)}


def test_rates_follow_the_schedule_and_the_decay():
    solver = make(schedule=step_decay((0.125,), 0.1), lr_decay=0.5, num_epochs=4)
    solver.train()
    np.testing.assert_allclose(solver.rate_history[:20], [0.01] * 5 + [0.001] * 5 + [0.0005] * 10)
    np.testing.assert_allclose([one_cycle(0.2, 0.1)(done) for done in (0, 0.2, 0.6, 1)], [0.1, 1, 0.5, 0])


def test_an_epoch_shows_each_example_once_with_its_own_label():
    solver = make({"X_train": np.arange(200), "y_train": -np.arange(200)}, metric=float)
    X, y = map(np.concatenate, zip(*solver.batches(), strict=True))
    assert sorted(X) == list(range(200)) != list(X)
    np.testing.assert_array_equal(X, -y)


def test_resuming_from_a_checkpoint_gives_the_same_model_as_never_stopping(tmp_path):
    settings = {
        "augment": flip_and_shift(1),
        "schedule": one_cycle(),
        "checkpoint_name": tmp_path / "runs/v1.5",
    }
    whole = make(**settings)
    whole.train()
    with pytest.raises(KeyboardInterrupt):
        make(**settings, transform_grads=at_step(25, interrupt)).train()

    resumed = make(**settings, seed=99)
    resumed.load_checkpoint()
    assert resumed.epoch == 2
    resumed.train()
    assert resumed.loss_history == whole.loss_history
    assert_same(snapshot(resumed.model), snapshot(whole.model))
    assert [path.name for path in (tmp_path / "runs").iterdir()] == ["v1.5.npz"]


def test_a_checkpoint_that_does_not_fit_is_refused_and_changes_nothing(tmp_path):
    path = tmp_path / "run.npz"
    make(checkpoint_name=path, num_epochs=1).train()
    (tmp_path / "cut.npz").write_bytes(path.read_bytes()[:500])
    np.savez(tmp_path / "pickled.npz", record=np.array({}, dtype=object))
    for solver, name, said in [
        (make(hidden=5), "run", "shape"),
        (make(normalization=None), "run", "another model"),
        (make(update_rule="sgd"), "run", "update_rule='adam'"),
        (make(), "cut", "damaged"),
        (make(), "pickled", "damaged"),
    ]:
        before = snapshot(solver.model)
        with pytest.raises(ValueError, match=said):
            solver.load_checkpoint(tmp_path / name)
        assert_same(snapshot(solver.model), before)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"update_rule": "Adam"}, "Choose one of: sgd"),
        ({"optim_config": {"lr": 0.1}}, "no setting 'lr'. It has: learning_rate"),
        ({"optim_config": {"learning_rate": -1}}, "must be a number"),
        ({"batch_size": 0}, "batch_size must be"),
        ({"data": DATA | {"y_train": LABELS}}, "same number"),
        ({"data": {"X_train": IMAGES, "y_train": LABELS}}, "X_val"),
        ({"augment": flip_and_shift(), "data": DATA | {"X_train": IMAGES[:200, 0]}}, "needs images of shape"),
    ],
)
def test_bad_settings_are_explained(settings, said):
    with pytest.raises(ValueError, match=said):
        make(**settings).train()


def test_gradients_that_would_broadcast_are_refused():
    solver = make()
    solver.model.loss = lambda X, y: (1.0, {name: value[:1] for name, value in solver.model.params.items()})
    with pytest.raises(ValueError, match=r"shape \(1, 12\) for 'W1'"):
        solver.train()


def test_learning_curves_are_drawn(monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    solver = make(schedule=one_cycle())
    solver.train()
    solver.plot()
    _, scores, rates = plt.gcf().axes
    assert list(scores.lines[1].get_ydata()) == solver.val_acc_history
    assert list(rates.lines[0].get_ydata()) == solver.rate_history
    plt.close("all")


@given(st.integers(0, 2), st.booleans(), st.booleans(), st.integers(5, 8), st.integers(5, 8))
def test_augmentation_gives_every_shift_and_flip_and_nothing_else(shift, flip, channels_last, H, W):
    image = np.arange(H * W * 3, dtype=np.uint8).reshape(H, W, 3)
    padded = np.pad(image, ((shift, shift), (shift, shift), (0, 0)), mode="reflect")
    offsets = itertools.product(range(2 * shift + 1), repeat=2)
    wanted = [padded[top : top + H, left : left + W] for top, left in offsets]
    wanted += [view[:, ::-1] for view in wanted if flip]
    axes = (0, 1, 2) if channels_last else (2, 0, 1)

    batch = np.stack([image.transpose(axes)] * 1000)
    batch.flags.writeable = False
    got = flip_and_shift(shift, flip, channels_last)(batch, np.random.default_rng(0))
    assert (got.shape, got.dtype) == (batch.shape, batch.dtype)
    assert {view.tobytes() for view in got} == {view.transpose(axes).tobytes() for view in wanted}
