"""Presents a `cs231n/` package to the engine as a library. The folder is only read."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ..engine import Checked, Engine
from ..errors import UserError
from ..exceptions import Listing
from ..job import LIBRARY, Sources
from ..mounting import read_sources
from ..result import ExerciseResult
from ..runner import Runner
from ..suite import Spec, Suite
from ..workspace import Workspace
from .editions import edition_note
from .stray_imports import without_stray_imports
from .stubs import is_untouched

PACKAGE = "cs231n"
# Their module, and the names in it that mean what ours do.
SHARED = {
    "classifiers.k_nearest_neighbor": r"KNearestNeighbor\.\w+",
    "classifiers.linear_svm": r"svm_loss_\w+",
    "classifiers.softmax": r"softmax_loss_\w+",
    "classifiers.linear_classifier": r"LinearClassifier\.\w+",
    "classifiers.neural_net": r"TwoLayerNet\.\w+",
    "classifiers.fc_net": r"(TwoLayerNet|FullyConnectedNet)\.\w+",
    "classifiers.cnn": r"ThreeLayerConvNet\.\w+",
    "classifiers.rnn": r"CaptioningRNN\.(loss|sample)",
    "layers": r"(affine|relu|batchnorm|layernorm|dropout|conv|max_pool|spatial)_\w*ward\w*|\w+_loss",
    "optim": r"sgd_momentum|rmsprop|adam",
    "rnn_layers": r"(rnn|lstm|word_embedding)\w*_(for|back)ward",
}
PAST = b"from builtins import range as xrange, str as basestring, int as long, range, map, zip\n"
# Their fast layers need a Cython build. Ours take their place, under each name that they go by.
FAST_LAYERS = b"""\
from .conv import conv_backward_fast, conv_forward_fast
from .pool import max_pool_backward_fast, max_pool_forward_fast

conv_forward_strides = conv_forward_im2col = conv_forward_fast
conv_backward_strides = conv_backward_im2col = conv_backward_fast
max_pool_forward_reshape = max_pool_forward_im2col = max_pool_forward_fast
max_pool_backward_reshape = max_pool_backward_im2col = max_pool_backward_fast
"""


def shared_targets(suite: Suite, sources: Sources) -> dict[str, str]:
    """Where the folder defines each shared exercise. By pattern, since the file may not parse."""
    targets = {}
    for id, target in suite.targets.items():
        ours, name = target.split(":")
        for module, names in SHARED.items():
            if f"{ours}.".startswith(f"{module}.") and re.fullmatch(names, name):
                source = sources.get(f"{module.replace('.', '/')}.py", b"")
                patterns = [rf"^\s*(def|class) +{part}\b|^{part} *=".encode() for part in name.split(".")]
                if all(re.search(pattern, source, re.MULTILINE) for pattern in patterns):
                    targets[id] = f"{module}:{name}"
    return targets


@dataclass(frozen=True)
class StanfordWorkspace(Workspace):
    @classmethod
    def of(cls, folder: Path, checks: Path) -> "StanfordWorkspace | None":
        """The folder that holds `cs231n/`, or that package itself."""
        root = folder.resolve()
        root = root.parent if root.name == PACKAGE and (root / "__init__.py").is_file() else root
        theirs = not (folder / LIBRARY).exists() and any((root / PACKAGE).rglob("*.py"))
        return cls(root, checks) if theirs else None

    def engine(self, runner: Runner) -> Engine:
        suite = Suite.load(self.checks / "harness", self.checks / "references")
        theirs = without_stray_imports(read_sources(self.root / PACKAGE), PACKAGE)
        supplied = {
            f"fast_layers/{p}": d
            for p, d in read_sources(self.checks.parent / LIBRARY / "fast_layers").items()
        }
        supplied |= {
            "fast_layers/__init__.py": FAST_LAYERS,
            "past/__init__.py": b"",
            "past/builtins.py": PAST,
        }
        listing = Listing(theirs | supplied, frozenset(supplied), PACKAGE)
        return Engine(
            suite, listing, runner, targets=shared_targets(suite, theirs), aliases=[PACKAGE, "past"]
        )

    def own_ids(self, engine: Engine) -> list[str]:
        if not engine.targets:
            raise UserError(
                f"{self.root / PACKAGE} defines none of the exercises that the two courses share."
            )
        return list(engine.targets)

    def check(self, engine: Engine, ids: list[str]) -> list[Checked]:
        for id in ids:
            if engine.suite.spec(id).id not in engine.bench.targets:
                raise UserError(
                    f"{self.root / PACKAGE} does not define {id}, or the courses do not share it."
                )
        return super().check(engine, ids)

    def check_one(self, engine: Engine, spec: Spec) -> Checked:
        checked = super().check_one(engine, spec)
        if not checked.wrong:
            return checked
        module, name = engine.bench.targets[spec.id].split(":")
        path = f"{module.replace('.', '/')}.py"
        if is_untouched(engine.listing.sources[path], name, checked):
            message = f"{name} is not written yet ({PACKAGE}/{path})."
            result = ExerciseResult(spec.id, "not_attempted", 0.0, spec.points, message)
        else:
            lines = [edition_note(engine, spec, path, name, checked), checked.result.message]
            result = replace(checked.result, message="\n".join(filter(None, lines)))
        return replace(checked, result=result)
