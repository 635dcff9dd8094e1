"""`cs231n check` on a folder in Stanford's layout. The `cs231n/` package beside this file is a right one."""

import json
import shutil
from pathlib import Path

import pytest

from autograder.checker.commands import shipped
from autograder.checker.mounting import read_sources
from autograder.checker.stanford.layout import shared_targets
from autograder.checker.suite import Suite
from tests.stanford.stubs import SVM_LOSS_ALONE, TODO, make_stub, with_banners, write_body
from tests.working import edit, run

PACKAGE = Path(__file__).parent / "cs231n"
SUITE = Suite.load(shipped("exercises") / "harness", shipped("exercises") / "references")
TARGETS = shared_targets(SUITE, read_sources(PACKAGE))
NOTES = ("2016-17", "Python 2", "NumPy 2")


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "mes études" / "cs231n")
    return tmp_path / "mes études"


def check(folder, *ids):
    done = run("cs231n", "check", folder, "--json", *(f"--only={id}" for id in ids), cwd=folder.parent)
    assert not done.stderr
    results = {exercise["id"]: exercise for exercise in json.loads(done.stdout)["exercises"]}
    assert (done.returncode == 0) == (statuses(results) == {"passed"})
    return results


def statuses(results):
    return {result["status"] for result in results.values()}


def change(folder, *edits):
    for path, old, new in edits:
        edit(folder / "cs231n" / f"{path}.py", old, new)


def keep_only(folder, *modules):
    for path in list((folder / "cs231n").rglob("*.py")):
        if path.stem == "__init__":
            path.write_text("", encoding="utf-8")
        elif path.stem not in modules:
            path.unlink()


def notes(results):
    """For each exercise, all of which must have failed, what it is told about its age."""
    assert statuses(results) <= {"failed", "error"}
    return {id: [note for note in NOTES if note in result["message"]] for id, result in results.items()}


def test_every_shared_exercise_passes_and_the_folder_is_unchanged(folder):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in folder.parent.rglob("*")}

    before = contents()
    results = check(folder)
    assert len(results) == 55
    assert statuses(results) == {"passed"}
    assert [result["warnings"] for result in results.values() if result["warnings"]] == []
    assert contents() == before


def test_the_later_dropout_keyword_and_two_layer_net_in_fc_net_alone(folder):
    keep_only(folder, "fc_net", "layers", "layer_utils")
    uses = ("dropout=1", "dropout != 1", "p=dropout")
    change(
        folder, *[("classifiers/fc_net", use, use.replace("dropout", "dropout_keep_ratio")) for use in uses]
    )
    results = check(folder)
    assert {"fc_net.TwoLayerNet.loss", "FullyConnectedNet.loss"} <= set(results)
    assert "neural_net.TwoLayerNet.loss" not in results
    assert statuses(results) == {"passed"}


def test_two_layer_net_in_neural_net_alone_and_the_package_itself_as_the_folder(folder):
    keep_only(folder, "neural_net")
    results = check(folder / "cs231n")
    assert set(results) == {"neural_net.TwoLayerNet.loss", "TwoLayerNet.train", "TwoLayerNet.predict"}
    assert statuses(results) == {"passed"}


def test_assignment_3_with_affine_in_rnn_layers(folder):
    layers = (folder / "cs231n/layers.py").read_text(encoding="utf-8")
    affine = layers[layers.index("def affine_forward") : layers.index("def relu_forward")]
    keep_only(folder, "rnn", "rnn_layers")
    change(
        folder,
        ("rnn_layers", "def sigmoid", affine + "def sigmoid"),
        ("classifiers/rnn", "from ..layers import *", ""),
    )
    results = check(folder)
    assert set(results) == {id for id, target in TARGETS.items() if "rnn" in target}
    assert statuses(results) == {"passed"}


def test_only_imports_that_nothing_needs_are_passed_over(folder):
    change(
        folder,
        (
            "rnn_layers",
            "import numpy",
            "from numpy.lib.gone import (\n    t,\n)\nimport numpy",
        ),  # a local too
        ("layers", "import numpy", "from numpy import argmax\nfrom os import gone\n'\\d'\nimport numpy"),
        (
            "classifiers/rnn",
            '(h @ p["W_vocab"] + p["b_vocab"]).argmax(1)',
            'argmax(h @ p["W_vocab"] + p["b_vocab"], 1)',
        ),
    )
    assert statuses(check(folder, "CaptioningRNN.sample")) == {"passed"}


@pytest.mark.parametrize("style", ["2018", "2019-24"])
def test_a_starter_is_not_attempted(folder, style):
    for target in TARGETS.values():
        make_stub(folder, target, style)
    results = check(folder)
    assert {id: (result["status"], result["score"], result["hint"]) for id, result in results.items()} == {
        id: ("not_attempted", 0, None) for id in TARGETS
    }


def test_stubs_among_solved_functions_even_with_banners_missing(folder):
    make_stub(folder, "layers:affine_backward", "2019-24")
    make_stub(folder, "layers:relu_backward", "deleted")
    write_body(folder, TARGETS["svm_loss_naive"], SVM_LOSS_ALONE.replace("HERE", TODO))
    results = check(folder, "affine_backward", "relu_backward", "svm_loss_naive", "fc_net.TwoLayerNet.loss")
    assert "_backward first" in results.pop("fc_net.TwoLayerNet.loss")["message"]
    assert statuses(results) == {"not_attempted"}


def test_an_attempt_is_no_stub_wherever_it_stands(folder):
    bodies = {
        "svm_loss_naive": SVM_LOSS_ALONE.replace("np.zeros(W.shape)", "2 * reg * W + X[0, :, None]"),
        "affine_forward": "out = x @ w.T\nHERE\nreturn out, None",
        "relu_forward": f"{TODO}out = 0 * x\npass\n# END OF YOUR CODE\nreturn out, x",
    }
    for id, body in bodies.items():
        write_body(folder, TARGETS[id], with_banners(body, "2019-24"))
    results = check(folder, *bodies)
    assert [results[id]["status"] for id in bodies] == ["failed", "error", "failed"]
    assert "at cs231n/layers.py, line 8: `out = x @" in results["affine_forward"]["message"]


def test_a_mistake_gets_its_hint(folder):
    change(folder, ("rnn_layers", "da @ Wh.T", "da @ Wh"))
    done = run("cs231n", "check", folder, "--only=rnn_step_backward", "--only=rnn_backward", cwd=folder)
    hint = check(folder, "rnn_step_backward")["rnn_step_backward"]["hint"]
    assert "transpose" in hint
    assert f"Hint: {hint}" in " ".join(done.stdout.split())
    assert "Mend rnn_step_backward first" in done.stdout


def test_python_2_and_old_numpy_are_told_so(folder):
    change(
        folder,
        ("optim", "    return config", "    print 'filled'\n    return config"),
        ("rnn_layers", "t in range(x.shape[1])", "t in xrange(x.shape[1])"),
        ("layers", "np.pad(", "np.lib.pad("),
        ("layers", "x.reshape(len(x), -1) @ w", "x.reshape(len(x), -1).astype(np.float) @ w"),
        ("classifiers/neural_net", "for name in slopes:", "for name in slopes.iterkeys():"),
        ("layers", "x.clip(0), x", "x.clip(0, np.Inf), x"),
        ("layers", "height) // stride", "height) / stride"),
    )
    expected = {id: ["Python 2"] for id in ("adam", "rnn_forward", "TwoLayerNet.train")}
    expected |= {id: ["NumPy 2"] for id in ("conv_forward_naive", "relu_forward", "affine_forward")}
    results = check(folder, *expected, "max_pool_forward_naive")
    assert "In Python 3, / gives a float" in results.pop("max_pool_forward_naive")["message"]
    assert notes(results) == expected


def test_the_conventions_of_2016_17_are_told_so(folder):
    linear = [f"classifiers/{module}" for module in ("linear_svm", "softmax")]
    change(
        folder,
        *[(path, "reg * (W**2)", "reg * (W**2 / 2)") for path in linear],
        *[(path, "2 * reg * W", "reg * W") for path in linear],
        ("classifiers/neural_net", "value += reg", "value += 0.5 * reg"),
        ("classifiers/neural_net", "2 * reg", "reg"),
        ("layers", 'keep = dropout_param["p"]', 'keep = 1 - dropout_param["p"]'),
        ("optim", "t=0", "t=1"),
        ("classifiers/fc_net", "normalization=None", "use_batchnorm=False"),
        (
            "classifiers/fc_net",
            "        self.normalization, ",
            "        normalization = use_batchnorm and 'batchnorm'\n        self.normalization, ",
        ),
        ("classifiers/fc_net", "dropout != 1", "dropout > 0"),
    )
    told = {f"{loss}_loss_{way}": "1/2" for loss in ("svm", "softmax") for way in ("naive", "vectorized")}
    told |= {"neural_net.TwoLayerNet.loss": "1/2", "dropout_forward": "share to drop", "adam": "start at 1"}
    told |= {"FullyConnectedNet.loss": "use_batchnorm"}
    results = check(folder, *told)
    assert notes(results) == {id: ["2016-17"] for id in told}
    assert [id for id, words in told.items() if words not in results[id]["message"].splitlines()[0]] == []


def test_code_that_is_merely_wrong_is_not_called_old(folder):
    change(
        folder,
        ("classifiers/softmax", "reg * (W**2)", "0.5 * reg * (W**2)"),  # in the loss, but not in its gradient
        ("classifiers/linear_svm", "X.T @ pull / len(X)", "X.T @ pull + 0 * 0.5 * reg"),
        (
            "layers",
            "np.random.binomial(1, keep, x.shape) / keep",
            "np.random.rand(*x.shape) >= 1 - (p := keep)",
        ),
        ("layers", "np.pad(", "np.lib.stride_tricks.padded("),
        ("optim", 'c["t"] += 1', 'c["t"] += 2'),
        ("classifiers/fc_net", "dropout != 1", "use_batchnorm = False"),
    )
    ids = ["softmax_loss_naive", "svm_loss_vectorized", "dropout_forward", "conv_forward_naive", "adam"]
    ids += ["FullyConnectedNet.loss"]
    assert notes(check(folder, *ids)) == {id: [] for id in ids}


def test_what_cannot_be_checked_is_explained(folder):
    done = run("cs231n", "check", folder, "--only=beam_step", cwd=folder)
    assert (done.returncode, "does not define beam_step" in done.stderr) == (2, True)
    keep_only(folder, "fast_layers")
    done = run("cs231n", "check", folder, cwd=folder)
    assert (done.returncode, "defines none of the exercises" in done.stderr) == (2, True)
