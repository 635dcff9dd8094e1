"""Assignment 2's layers and networks, graded: other right answers pass, and one bug is charged once."""

from dataclasses import replace

import pytest

from autograder.checker.suite import Suite
from autograder.demo import solved_folder
from autograder.scoring import Scorer, prepare, read_submission
from tests.working import edit, write_function

NOTEBOOKS = ("1_layers", "2_optimizers", "3_normalization", "4_dropout")
OTHER_STYLES = {
    "layers.relu:relu_backward": "return np.where(cache < 0, 0, dout)",
    "layers.losses:softmax_loss": """
        e = np.exp(x.T - x.max(1)).T
        probs, truth = e / e.sum(1)[:, None], np.eye(x.shape[1])[y]
        return -np.mean(np.log((probs * truth).sum(1))), (probs - truth) / len(y)
    """,
    "layers.layernorm:layernorm_forward": """
        from .batchnorm import batchnorm_forward
        unit, cache = batchnorm_forward(x.T, np.ones(len(x)), np.zeros(len(x)), ln_param | {"mode": "train"})
        return gamma * unit.T + beta, {"inner": cache, "unit": unit.T, "gamma": gamma}
    """,
    "layers.layernorm:layernorm_backward": """
        from .batchnorm import batchnorm_backward
        dx = batchnorm_backward((dout * cache.pop("gamma")).T, cache.pop("inner"))[0].T
        return dx, (dout * cache["unit"]).sum(0), dout.sum(0)
    """,
    "layers.dropout:dropout_forward": """
        p = dropout_param["p"] if dropout_param["mode"] == "train" else 1
        keep = np.random.default_rng().binomial(1, p, x.shape)
        return x * keep / p, [keep, p]
    """,
    "layers.dropout:dropout_backward": "return dout * cache[0] / cache[1]",
    "initialization:xavier_init": """
        limit = (6 / (fan_in + fan_out)) ** 0.5
        return np.random.uniform(-limit, limit, (fan_in, fan_out))
    """,
    "classifiers.fc_net:TwoLayerNet.loss": """
        from cs231n_lib.layer_utils import affine_relu_backward, affine_relu_forward
        p, grads = self.params, {}
        h, cache = affine_relu_forward(X, p["W1"], p["b1"])
        scores = h.dot(p["W2"]) + p["b2"]
        if y is None:
            return scores
        loss, d = layers.softmax_loss(scores, y)
        grads["W2"], grads["b2"] = h.T.dot(d), d.sum(0)
        _, grads["W1"], grads["b1"] = affine_relu_backward(d.dot(p["W2"].T), cache)
        for name in ("W1", "W2"):
            loss += self.reg * np.linalg.norm(p[name]) ** 2 / 2
            grads[name] += self.reg * p[name]
        return loss, grads
    """,
}


@pytest.fixture(scope="module")
def grade(released):
    kit = prepare(released("assignment2"), "assignment2")
    specs = Suite({}, kit.references).specs
    ours = [id for id, spec in specs.items() if spec.notebook in NOTEBOOKS and not spec.model]
    kit = replace(kit, points={id: 1 for id in ours if id in kit.points})
    with Scorer(kit, sandbox=True) as scorer:
        yield lambda folder: scorer.score(read_submission(kit, folder)).exercises


@pytest.fixture
def folder(released, tmp_path):
    return solved_folder(released("assignment2"), "assignment2", tmp_path / "student01")


def test_right_answers_in_other_styles_earn_everything(grade, folder):
    for target, body in OTHER_STYLES.items():
        write_function(folder, target, body)
    rules = folder / "cs231n_lib/optim/adaptive.py"
    edit(rules, 'np.sqrt(cache) + config["epsilon"]', 'np.sqrt(cache + config["epsilon"])')
    edit(
        rules, 'np.sqrt(v_hat) + config["epsilon"]', 'np.sqrt(v + config["epsilon"]) / np.sqrt(1 - beta2**t)'
    )
    edit(rules, "next_w = w - ", "next_w = w\n    w -= ")
    assert [result for result in grade(folder) if result.score < 1 or result.hint] == []


@pytest.mark.parametrize(
    ("target", "body", "charged"),
    [
        ("layers.affine:affine_forward", "return x.reshape(len(x), -1) @ w, (x, w, b)", {"affine_forward"}),
        ("layers.affine:affine_forward", "return None", {"affine_forward", "affine_backward"}),
        ("layers.dropout:dropout_backward", "return dout", {"dropout_backward"}),
        ("classifiers.fc_net:TwoLayerNet.__init__", "raise KeyError", {"fc_net.TwoLayerNet.__init__"}),
        (
            "layers.batchnorm:batchnorm_backward_alt",
            "return batchnorm_backward(dout, cache)",
            {"batchnorm_backward_alt"},
        ),
    ],
)
def test_a_bug_costs_only_its_own_exercises(grade, folder, target, body, charged):
    write_function(folder, target, body)
    assert {result.id for result in grade(folder) if result.score < 1} == charged
