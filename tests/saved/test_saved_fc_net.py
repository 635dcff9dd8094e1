from dataclasses import replace

import numpy as np
import pytest

from cs231n_lib import workspace
from cs231n_lib.classifiers.fc_net import FullyConnectedNet
from cs231n_lib.data import load_images
from cs231n_lib.saved import score
from cs231n_lib.saved.fc_net import MAX_WIDTH, save_fc_net
from cs231n_lib.saved.format import BadModel, load, save
from cs231n_lib.saved.pipeline import Pipeline
from cs231n_lib.solver import Solver

PIPELINE = Pipeline(mean=100.0, scale=64.0)


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("CS231N_DATASET", "shapes")
    monkeypatch.setattr(workspace, "MODELS", tmp_path)
    return tmp_path / "net.npz"


@pytest.mark.parametrize("normalization", [None, "batchnorm", "layernorm"])
def test_the_saved_network_scores_what_it_scored_in_training(normalization, path):
    np.random.seed(0)
    net = FullyConnectedNet([16, 12], dropout_keep_ratio=0.9, normalization=normalization, weight_scale=0.03)
    arrays = [*load_images("train", 2000), *load_images("val")]
    data = dict(zip(["X_train", "y_train", "X_val", "y_val"], arrays, strict=True))
    solver = Solver(net, data, update_rule="adam", preprocess=PIPELINE, batch_size=25, num_epochs=2)
    solver.train()
    save_fc_net("net", net, PIPELINE)
    assert solver.best_val_acc > 0.15
    assert score(path, "val", ("fc_net",)) == pytest.approx(solver.best_val_acc, abs=0.002)


@pytest.mark.parametrize(
    ("net", "said"),
    [
        (lambda: FullyConnectedNet([4], input_dim=768), r"W1 has shape \(768, 4\)"),
        (lambda: FullyConnectedNet([4], num_classes=3), r"W2 has shape \(4, 3\)"),
        (lambda: FullyConnectedNet([1, MAX_WIDTH + 1]), "the limit is 4,096"),
        (lambda: FullyConnectedNet([2] * 20), "from 1 to 20"),
        (lambda: FullyConnectedNet([4], normalization="batchnorm"), "running_mean1"),
        (lambda: None, "FullyConnectedNet"),
    ],
)
def test_what_the_grader_would_refuse_is_not_saved(net, said, path):
    with pytest.raises(BadModel, match=said):
        save_fc_net("net", net(), PIPELINE)
    assert not path.exists()


def test_a_negative_variance_is_the_fault_of_the_file(path):
    net = FullyConnectedNet([4], normalization="batchnorm")
    net.loss(np.ones((2, 3072)), np.array([0, 1]))
    save_fc_net("net", net, PIPELINE)
    model = load(path)
    save("net", replace(model, arrays=model.arrays | {"running_var1": -np.ones(4)}))
    with pytest.raises(BadModel, match="negative"):
        score(path, "val", ("fc_net",))
