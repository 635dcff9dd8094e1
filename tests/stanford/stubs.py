"""Turns the solved `cs231n/` package beside this file into a starter, in the manner of an edition."""

import ast
import re
import textwrap

from autograder.references.regions import functions

RULE = "#" * 40
TODO = f"{RULE}\n# TODO: write it.\n{RULE}\n"
END = f"{RULE}\n#     END OF YOUR CODE     #\n{RULE}"
BANNERS = {
    "2018": f"{TODO}pass\n{END}",
    "2019-24": f"{TODO}# *** START OF YOUR CODE ***\n\npass\n\n# *** END OF YOUR CODE ***\n{END}",
    "deleted": "pass",
}
SVM_LOSS_ALONE = """\
slope = np.zeros(W.shape)
s = X @ W
total = (1 + s - s[range(len(y)), y, None]).clip(0).sum() / len(X) - 1 + reg * (W**2).sum()
HERE
return total, slope"""
# The given lines of each function, by the first pattern that fits its name.
GIVEN = {
    r".*compute_distances.*": "HERE\nreturn np.zeros((len(X), len(self.X_train)))",
    r".*predict_labels": "for row in dists:\n    HERE\nreturn np.zeros(len(dists))",
    r"LinearClassifier.predict": "HERE\nreturn np.zeros(len(X))",
    r"LinearClassifier.train": "rows = labels = None\nHERE\nself.loss(rows, labels, reg)\nHERE",
    r"TwoLayerNet.train": "rows = labels = None\nHERE\nself.loss(rows, y=labels, reg=reg)\nHERE",
    r"svm_loss_naive": SVM_LOSS_ALONE,
    r"\w+_loss_\w+": "HERE\nreturn 0.0, np.zeros(W.shape)",
    r"FullyConnectedNet.__init__": "self.params, self.bn_params = {}, [{}]\nHERE",
    r".*__init__": "self.params, self.reg = {}, reg\nHERE",
    r"CaptioningRNN.loss": "HERE\nreturn 0.0, {}",
    r".*\.loss": "HERE\nif y is None:\n    return None\nHERE\nreturn 0.0, {}",
    r".*sample": "HERE\nreturn np.full((len(features), max_length), self._null)",
    r"dropout_forward": "out = None\nHERE\nreturn out.astype(x.dtype), None",
    r"sgd_momentum|rmsprop|adam": "HERE\nreturn None, config",
    r".*predict|(relu|dropout|max_pool|word_embedding)_backward.*": "HERE\nreturn None",
    r"lstm_step_backward": "HERE\nreturn (None,) * 6",
    r"(rnn|lstm).*_backward": "HERE\nreturn (None,) * 5",
    r".*_backward.*|lstm_step_forward": "HERE\nreturn None, None, None",
    r".*": "HERE\nreturn None, None",
}


def write_body(folder, target, body):
    """Replace the body of "layers:relu_forward"."""
    module, name = target.split(":")
    path = folder / "cs231n" / f"{module.replace('.', '/')}.py"
    source = path.read_text(encoding="utf-8")
    node, lines = functions(ast.parse(source))[name], source.splitlines()
    first = node.body[0]
    lines[first.lineno - 1 : node.end_lineno] = [textwrap.indent(body, " " * first.col_offset)]
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")


def with_banners(body, style):
    return re.sub(r"( *)HERE", lambda place: textwrap.indent(BANNERS[style], place[1]), body)


def make_stub(folder, target, style):
    given = next(body for names, body in GIVEN.items() if re.fullmatch(names, target.split(":")[1]))
    write_body(folder, target, with_banners(given, style))
