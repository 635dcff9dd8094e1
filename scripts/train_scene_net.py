"""Train the scene network with the solved library, and replace cs231n_lib/pretrained/scene_net.safetensors.

Run it from the repository's root: python -m scripts.train_scene_net
"""

from typing import Any

import numpy as np
from safetensors.numpy import save_file

from cs231n_lib import layer_utils, layers
from cs231n_lib.data import shapes
from cs231n_lib.data.scenes import ATTRIBUTES, scene_attributes
from cs231n_lib.pretrained import blocks
from cs231n_lib.pretrained.scene_net import MEAN, PLAN, STD, WEIGHTS
from cs231n_lib.solver import Solver, one_cycle

ENDS = np.cumsum([len(values) for values in ATTRIBUTES.values()])
# One affine layer scores every attribute, each in its own columns.
COLUMNS = {name: slice(end - len(ATTRIBUTES[name]), end) for name, end in zip(ATTRIBUTES, ENDS, strict=True)}


class Trainee:
    """The scene network before folding: each convolution still has its batch norm."""

    def __init__(self, rng: np.random.Generator) -> None:
        params, channels = {}, 3
        for name, (filters, _) in PLAN.items():
            params[f"W_{name}"] = rng.normal(0, (2 / (9 * channels)) ** 0.5, (filters, channels, 3, 3))
            params[f"gamma_{name}"], params[f"beta_{name}"] = np.ones(filters), np.zeros(filters)
            channels = filters
        params["W"], params["b"] = rng.normal(0, channels**-0.5, (channels, ENDS[-1])), np.zeros(ENDS[-1])
        self.params = {name: value.astype(np.float32) for name, value in params.items()}
        self.bn_params: list[dict[str, Any]] = [{} for _ in PLAN]

    def loss(self, X: np.ndarray, y: np.ndarray | None = None) -> Any:
        """Return the scores or, given labels (N, attributes), their summed loss and its gradients."""
        caches = {}
        for (name, (filters, stride)), bn_param in zip(PLAN.items(), self.bn_params, strict=True):
            bn_param["mode"] = "test" if y is None else "train"
            w, gamma, beta = (self.params[f"{kind}_{name}"] for kind in ("W", "gamma", "beta"))
            X, caches[name] = layer_utils.conv_bn_relu_forward(
                X, w, np.zeros(filters, np.float32), gamma, beta, {"stride": stride, "pad": 1}, bn_param
            )
        pooled, unpool = blocks.average(X)
        scores, cache = layers.affine_forward(pooled, self.params["W"], self.params["b"])
        if y is None:
            return scores

        parts = [
            layers.softmax_loss(scores[:, columns], y[:, k]) for k, columns in enumerate(COLUMNS.values())
        ]
        grads = {}
        dpooled, grads["W"], grads["b"] = layers.affine_backward(
            np.hstack([part[1] for part in parts]), cache
        )
        dX = unpool(dpooled)
        for name in reversed(PLAN):
            dX, grads[f"W_{name}"], _, grads[f"gamma_{name}"], grads[f"beta_{name}"] = (
                layer_utils.conv_bn_relu_backward(dX, caches[name], need_dx=name != "stem")
            )
        return sum(part[0] for part in parts), grads

    def accuracies(self, split: str) -> dict[str, float]:
        scores = self.loss(preprocess(shapes.load(split)[0]))
        truth = scene_attributes(split)
        return {
            name: float(np.mean(scores[:, COLUMNS[name]].argmax(axis=1) == truth[name])) for name in truth
        }

    def folded(self) -> dict[str, np.ndarray]:
        """Return the tensors that `load_scene_net` reads."""
        shape = COLUMNS["shape"]
        tensors = {"scores.weight": self.params["W"][:, shape].T, "scores.bias": self.params["b"][shape]}
        for name, bn_param in zip(PLAN, self.bn_params, strict=True):
            norm = bn_param | {"weight": self.params[f"gamma_{name}"], "bias": self.params[f"beta_{name}"]}
            tensors[f"{name}.weight"], tensors[f"{name}.bias"] = blocks.fold(self.params[f"W_{name}"], norm)
        return {name: np.ascontiguousarray(tensor, np.float16) for name, tensor in tensors.items()}


def preprocess(images: np.ndarray) -> np.ndarray:
    return ((images.astype(np.float32) / 255 - MEAN) / STD).transpose(0, 3, 1, 2)


def main() -> None:
    model = Trainee(np.random.default_rng(0))
    labels = np.stack(list(scene_attributes("train").values()), axis=1)
    Solver(
        model,
        {"X_train": shapes.load("train")[0], "y_train": labels},
        update_rule="adam",
        optim_config={"learning_rate": 1e-2},
        schedule=one_cycle(),
        weight_decay=0.05,
        batch_size=64,
        num_epochs=10,
        preprocess=preprocess,
        metric=lambda trainee: np.mean(list(trainee.accuracies("val").values())),
        seed=0,
    ).train()
    save_file(model.folded(), WEIGHTS)
    for name, accuracy in model.accuracies("test").items():
        print(f"test accuracy of {name}: {accuracy:.3f}")


if __name__ == "__main__":
    main()
