"""ThreeLayerConvNet."""

from collections.abc import Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake
from exercises.draw import normal
from exercises.harness.three_layer import drawn_as_promised, initial_params, scores_or_loss

NOTEBOOK = "5_convolution"


def init_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, input_dim, num_filters, filter_size, hidden_dim, num_classes, scale in [
        ("colour images", (3, 8, 8), 12, 7, 50, 10, 1e-2),
        ("images that are not square", (3, 6, 10), 20, 5, 30, 17, 0.2),
        ("one channel", (1, 4, 8), 24, 5, 40, 13, 4.0),
        ("many channels and small filters", (9, 10, 4), 7, 3, 60, 8, 1e-4),
    ]:
        settings = {
            "input_dim": input_dim,
            "num_filters": num_filters,
            "filter_size": filter_size,
            "hidden_dim": hidden_dim,
            "num_classes": num_classes,
            "weight_scale": scale * float(rng.uniform(1, 2)),
        }
        yield Case(settings, note, random=True)


def loss_cases(rng: np.random.Generator) -> Iterator[Case]:
    for note, (N, C, H, W), F, size, labelled, reg in [
        ("scores", (5, 3, 8, 6), 2, 5, False, 0.3),
        ("no regularisation", (5, 3, 6, 6), 4, 3, True, 0.0),
        ("regularisation", (5, 2, 4, 8), 3, 5, True, 0.4),
        ("a batch of one", (1, 3, 6, 4), 5, 3, True, 0.1),
        ("1x1 filters", (6, 5, 4, 6), 3, 1, True, 1.5),
    ]:
        hidden, classes = 12, 7
        shapes = {"W1": (F, C, size, size), "W2": (F * H * W // 4, hidden), "W3": (hidden, classes)}
        params = {
            name: 0.3 * value
            for name, value in normal(rng, **shapes, b1=(F,), b2=(hidden,), b3=(classes,)).items()
        }
        # Mild scores, so that a softmax_loss with log(p + 1e-8), which passes its own check, passes here too.
        params["W2"] *= 2 / np.sqrt(len(params["W2"]))
        params["W3"] /= 4
        # Each ReLU has units that are off and units that are on, and the first score is below zero.
        params["b1"][0], params["b2"][:2], params["b3"][0] = -1.5, (-9, 3), -1.5
        y = rng.integers(1, classes, size=N) if labelled else None
        yield Case(normal(rng, X=(N, C, H, W)) | {"y": y, "params": params, "reg": reg}, note)


EXERCISES = [
    Exercise(
        "classifiers.cnn:ThreeLayerConvNet.__init__",
        1,
        init_cases,
        initial_params,
        judge=drawn_as_promised,
        calls=("conv_output_shape",),
        mistakes=(
            Mistake(
                "pooling forgotten",
                "The hidden affine layer sees the maps after pooling, which halves their height and their "
                "width.",
                {"(H // 2) * (W // 2)": "H * W"},
            ),
            Mistake(
                "three channels assumed",
                "A filter is as deep as the images, and input_dim says how deep those are.",
                {"num_filters, C,": "num_filters, 3,"},
            ),
            Mistake(
                "height used for width",
                "The images need not be square: the pooled maps have a height and a width.",
                {"(W // 2)": "(H // 2)"},
            ),
            Mistake(
                "uniform weights",
                "np.random.rand draws from 0 to 1, so all your weights are positive. You need a Gaussian.",
                {f"randn({first}": f"rand({first}" for first in ("num_filters", "pooled_size", "hidden_dim")},
            ),
        ),
    ),
    Exercise(
        "classifiers.cnn:ThreeLayerConvNet.loss",
        2,
        loss_cases,
        scores_or_loss,
        calls=(
            "ThreeLayerConvNet.__init__",
            "affine_forward",
            "affine_backward",
            "relu_forward",
            "relu_backward",
            "softmax_loss",
            "conv_output_shape",
            "conv_forward_naive",
            "conv_backward_naive",
            "max_pool_forward_naive",
            "max_pool_backward_naive",
        ),
        loose_axes=("grads['b1']", "grads['b2']", "grads['b3']"),
        equivalent={"need_dx=False -> need_dx=True": "it only computes a gradient that is not used"},
        mistakes=(
            Mistake(
                "L2 missing from the gradients",
                "The penalty is part of the loss, so it is part of each weight's gradient too.",
                {"grads[name] += self.reg * self.params[name]": "pass"},
            ),
            Mistake(
                "L2 gradient doubled",
                "The penalty here has a factor of one half, which cancels the 2 from differentiating a "
                "square.",
                {"grads[name] += self.reg": "grads[name] += 2 * self.reg"},
            ),
            Mistake(
                "L2 without its half",
                "Unlike the linear classifiers, this network halves its penalty. See the docstring.",
                {"0.5 * self.reg": "self.reg", "grads[name] += self.reg": "grads[name] += 2 * self.reg"},
            ),
            Mistake(
                "filters not regularised",
                "The filters are weights like any others, and the penalty covers them too.",
                {'("W1", "W2", "W3")': '("W2", "W3")'},
            ),
            Mistake(
                "biases regularised",
                "The penalty covers the three weight arrays, and leaves the biases alone.",
                {'("W1", "W2", "W3")': "self.params"},
            ),
            Mistake(
                "ReLU on the scores",
                "The last layer is affine alone. Scores must be free to go below zero.",
                {
                    "= affine_forward(": "= affine_relu_forward(",
                    "= affine_backward(": "= affine_relu_backward(",
                },
            ),
            Mistake(
                "hidden ReLU missing",
                "Two affine layers in a row are no more than one. There is a ReLU between them.",
                {"affine_relu_forward(": "affine_forward(", "affine_relu_backward(": "affine_backward("},
            ),
        ),
    ),
]
