"""The gradients of the whole networks of Assignment 3, against finite differences."""

import numpy as np
import pytest

from cs231n_lib.classifiers import CaptioningRNN, CaptioningTransformer, CharRNN, SequenceClassifier
from cs231n_lib.gradient_check import eval_numerical_gradient

WORDS = {word: index for index, word in enumerate(["<NULL>", "<START>", "<END>", "a", "dog"])}
CAPTIONS = np.array([[1, 3, 4, 3, 2], [1, 4, 2, 0, 0]])
FLOAT64 = {"dtype": np.float64}
randn = np.random.randn
NETWORKS = {
    "characters": lambda: (CharRNN(5, 2, 3, **FLOAT64), CAPTIONS[:, :-1], CAPTIONS[:, 1:], randn(2, 3)),
    "rnn classifier": lambda: (SequenceClassifier(5, 4, 2, 3, "rnn", **FLOAT64), CAPTIONS, np.array([3, 0])),
    "lstm classifier": lambda: (
        SequenceClassifier(5, 4, 2, 3, "lstm", **FLOAT64),
        CAPTIONS,
        np.array([3, 0]),
    ),
    "rnn captioner": lambda: (CaptioningRNN(WORDS, 4, 2, 3, "rnn", **FLOAT64), randn(2, 4), CAPTIONS),
    "lstm captioner": lambda: (CaptioningRNN(WORDS, 4, 2, 3, "lstm", **FLOAT64), randn(2, 4), CAPTIONS),
    "transformer": lambda: (CaptioningTransformer(WORDS, 3, 5, 4, 2, **FLOAT64), randn(2, 3, 5), CAPTIONS),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_gradients_match_finite_differences(name):
    np.random.seed(0)
    model, *batch = NETWORKS[name]()
    for value in model.params.values():
        value += 0.3 * randn(*value.shape)
    grads = model.loss(*batch)[1]
    assert grads.keys() == model.params.keys()
    for key, value in model.params.items():
        numerical = eval_numerical_gradient(lambda _: model.loss(*batch)[0], value, verbose=False)
        np.testing.assert_allclose(grads[key], numerical, atol=1e-7, err_msg=key)


@pytest.mark.parametrize("name", ["rnn captioner", "lstm captioner", "transformer"])
def test_writing_uses_the_network_that_was_trained(name):
    """Word by word, `step` cannot see ahead, so this also shows that the loss does not."""
    np.random.seed(0)
    model, features, captions = NETWORKS[name]()
    state, total = model.initial_state(features), 0
    for read, targets in zip(captions.T, captions.T[1:], strict=False):
        scores, state = model.step(read, state)
        total += (np.logaddexp.reduce(scores, axis=1) - scores[[0, 1], targets]) @ (targets != 0)
    assert total / 2 == pytest.approx(model.loss(features, captions)[0])
