"""The two-layer network: its loss, its training and its predictions."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder.references.declare import Case, Exercise, Mistake, ModelExercise, NoLoops, Values
from exercises.assignment1.linear_losses import TRAILING, by_division, unsurprising
from exercises.assignment1.sgd_mistakes import PRINTING, sgd_mistakes
from exercises.draw import normal, redraw
from exercises.harness.classifiers import net_loss, net_loss_alone, net_predictions, net_scores
from exercises.harness.sgd_rules import sound_training
from exercises.harness.sgd_watch import net_training

NOTEBOOK = "5_two_layer_net"
CLASS = "classifiers.neural_net:TwoLayerNet"
Alter = Callable[[Values], Values]


def scores_of(net: Values) -> np.ndarray:
    return np.maximum(0, net["X"] @ net["W1"] + net["b1"]) @ net["W2"] + net["b2"]


def network(rng: np.random.Generator, N: int, D: int, H: int, C: int) -> Values:
    """Inputs and parameters that leave some units on, some off and none at the kink, and scores moderate."""

    def attempt() -> Values:
        drawn = normal(rng, X=(N, D), W1=(D, H), b1=(H,), W2=(H, C), b2=(C,))
        return drawn | {"W1": drawn["W1"] / np.sqrt(D), "W2": drawn["W2"] / np.sqrt(H)}

    def telling(drawn: Values) -> bool | np.bool_:
        before = drawn["X"] @ drawn["W1"] + drawn["b1"]
        scores = scores_of(drawn)
        return np.min(np.abs(before)) > 1e-3 and 0.3 < np.mean(before > 0) < 0.7 and np.min(scores) < 0

    return redraw(attempt, telling)


def all_on(net: Values) -> Values:
    """Switch every unit on, so that a NaN spreads in the same way however the ReLU's gradient is written."""
    return net | {"b1": net["b1"] + 8, "W2": net["W2"] / 8}


def shift(net: Values) -> Values:
    """Make hidden unit 0 copy feature 0, and add 100 times that to every class."""
    net = all_on(net)
    net["X"][:, 0] = np.resize([10, 0.01], len(net["X"]))
    net["W1"][0] = net["W1"][:, 0] = net["b1"][0] = 0
    net["W1"][0, 0], net["W2"][0] = 1, 100
    return net


def trail(net: Values) -> Values:
    return all_on(net) | {"b2": net["b2"] + [1000, 1000, 1000 - TRAILING]}


def loss_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    def labelled(y: list[int], D: int, H: int, C: int, reg: float, alter: Alter = dict) -> Values:
        def attempt() -> Values:
            return alter(network(rng, len(y), D, H, C)) | {"y": rng.permutation(y), "reg": reg}

        return redraw(attempt, lambda drawn: unsurprising(scores_of(drawn), drawn["y"]))

    yield Case(network(rng, 5, 4, 7, 3), "the scores, with no labels", driver=net_scores)
    yield Case(network(rng, 1, 3, 6, 4), "the scores of one example", driver=net_scores)
    yield Case(labelled([0, 1, 2, 2], 5, 6, 3, 0.2), "the loss alone", driver=net_loss_alone)
    yield Case(labelled([0, 1, 2, 3, 3], 6, 7, 4, 0.0), "no regularisation")
    yield Case(labelled([0, 1, 1, 2, 2, 0, 2], 4, 5, 3, 0.3))
    yield Case(labelled([1, 1, 3], 2, 8, 6, 1.7), "classes that no example has")
    yield Case(labelled([2], 3, 6, 4, 0.0), "one example")

    yield Case(labelled([0, 1, 2, 2], 5, 6, 3, 0.0, shift), "some examples' scores near 1000, others' near 0")
    yield Case(labelled([0, 1, 1], 4, 5, 3, 0.0, trail), "scores near 1000, with a wrong class far behind")
    small, large = labelled([0, 1, 2], 4, 6, 5, 0.1), labelled(list(range(16)), 18, 19, 17, 0.1)
    yield NoLoops(small, large, "the examples, the units or the classes")


def training_cases(rng: np.random.Generator) -> Iterator[Case]:
    def run(N: int, batch_size: int, D: int, learning_rate: float, decay: float, reg: float) -> Values:
        data = normal(rng, X=(N, D), X_val=(25, D), W1=(D, 2), b1=(2,), W2=(2, 3), b2=(3,))
        labels = {"y": rng.permutation(np.arange(N) % 3), "y_val": rng.permutation(np.arange(25) % 3)}
        rates = {"learning_rate": learning_rate, "learning_rate_decay": decay, "reg": reg}
        # Enough epochs for the judge to expect every example to be drawn.
        return data | labels | rates | {"num_iters": 30 * N // batch_size, "batch_size": batch_size}

    yield Case(run(12, 4, 5, 0.1, 1.0, 0.3), "a learning rate that does not decay", random=True)
    yield Case(run(20, 5, 4, 0.3, 0.9, 0.02), random=True)
    yield Case(run(18, 9, 6, 0.05, 0.97, 0.0), "no regularisation", random=True)
    yield Case(run(4, 1, 7, 0.2, 0.85, 1.5), "minibatches of one", random=True)


def prediction_cases(rng: np.random.Generator) -> Iterator[Case | NoLoops]:
    def draw(N: int, D: int, H: int, C: int, offset: float = 0.0) -> Values:
        def attempt() -> Values:
            drawn = normal(rng, X=(N, D), W1=(D, H), b1=(H,), W2=(H, C), b2=(C,))
            return drawn | {"b2": 2 * drawn["b2"] + offset}

        def varied(v: Values) -> bool:
            best = np.argmax(scores_of(v), axis=1)
            return len(set(best) - {0}) >= min(N, 3)

        return redraw(attempt, varied)

    yield Case(draw(60, 4, 7, 5))
    yield Case(draw(9, 3, 6, 14), "more classes than examples")
    yield Case(draw(1, 5, 8, 25), "one example")
    yield Case(draw(50, 2, 5, 6, offset=-100), "every score is negative")
    yield NoLoops(draw(3, 4, 6, 5), draw(16, 18, 19, 17), "the examples or the classes")


PENALTY = "reg * (np.sum(W1**2) + np.sum(W2**2))"
NO_SLOPES = {" + 2 * reg * W1": "", " + 2 * reg * W2": ""}
HALF_SLOPES = {"2 * reg * W1": "reg * W1", "2 * reg * W2": "reg * W2"}
LOSS_MISTAKES = (
    Mistake(
        "biases left out",
        "The scores ignore the biases. They start as zeros, so it does not show until the network trains.",
        {"W1 + b1": "W1", "W2 + b2": "W2"},
    ),
    Mistake(
        "ReLU on the scores",
        "No score is ever negative. The ReLU belongs between the two layers only.",
        {"hidden @ W2 + b2": "np.maximum(0, hidden @ W2 + b2)"},
    ),
    Mistake(
        "biases regularised",
        "The penalty includes the biases. Only the weight matrices are regularised.",
        {
            PENALTY: f"{PENALTY} + reg * (np.sum(b1**2) + np.sum(b2**2))",
            "np.sum(dhidden, axis=0)": "np.sum(dhidden, axis=0) + 2 * reg * b1",
            "np.sum(dscores, axis=0)": "np.sum(dscores, axis=0) + 2 * reg * b2",
        },
    ),
    Mistake(
        "L2 gradient without its 2",
        "The loss is right, but the penalty's share of the weights' gradients is half what it should be. "
        "What is the derivative of a square?",
        HALF_SLOPES,
    ),
    Mistake(
        "half in the L2 penalty",
        "The penalty is half as strong as it should be. This network's formula has no 1/2 in front of it.",
        {PENALTY: f"0.5 * {PENALTY}"} | HALF_SLOPES,
    ),
    Mistake(
        "L2 missing from the gradients",
        "The loss includes the penalty on the weights, but their gradients do not.",
        NO_SLOPES,
    ),
    Mistake(
        "ReLU skipped on the way back",
        "The second layer's gradients are right, but the gradient reaches the first layer as if there were "
        "no ReLU. A unit that was off had no effect on the loss.",
        {" * (hidden > 0)": ""},
    ),
    Mistake(
        "ReLU applied to the gradient",
        "The backward pass drops the gradients that are negative. Whether a unit lets a gradient through "
        "depends on its value in the forward pass, not on the gradient's sign.",
        {"(dscores @ W2.T) * (hidden > 0)": "np.maximum(0, dscores @ W2.T)"},
    ),
    Mistake(
        "gradients not averaged",
        "The loss is a mean over the examples, but the gradients are sums. Whatever scales a function scales "
        "its gradient too.",
        {"dscores /= N": ""},
    ),
    Mistake(
        "b1 skips the ReLU",
        "Only the gradient of b1 misses the ReLU. The bias is added before the ReLU, so a unit that is "
        "switched off passes nothing back to it either.",
        {"np.sum(dhidden": "np.sum(dscores @ W2.T"},
    ),
    Mistake(
        "bias gradients averaged twice",
        "The biases' gradients are N times too small. A bias is added to every example, so their gradients "
        "add up; the loss's own 1/N is already in them.",
        {"np.sum(dhidden": "np.mean(dhidden", "np.sum(dscores": "np.mean(dscores"},
    ),
    Mistake(
        "no shift",
        "The formulas are right, but exp overflows or underflows when scores are large. Shift each example's "
        "scores by an amount of its own, as in the softmax notebook.",
        by_division("scores"),
    ),
    Mistake(
        "one shift for the whole batch",
        "The whole batch is shifted by one number. An example whose scores lie far below that number "
        "underflows to 0 / 0. Each example needs a shift of its own.",
        by_division("scores - np.max(scores)"),
    ),
)

TRAINING_MISTAKES = (
    *sgd_mistakes("grads[name]"),
    Mistake(
        "biases not updated",
        "Some parameters keep their starting values. The biases have gradients too, and learn as weights do.",
        {"in self.params:": "in ('W1', 'W2'):"},
    ),
    Mistake(
        "learning rate never decays",
        "The last step is as long as the first: learning_rate_decay has no effect.",
        {"learning_rate *= learning_rate_decay": "pass"},
    ),
    Mistake(
        "learning rate decays every step",
        "The learning rate shrinks after every step, so learning soon stops. It should shrink once an epoch.",
        {
            "learning_rate *= learning_rate_decay": "pass",
            "losses.append(loss)": "losses.append(loss); learning_rate *= learning_rate_decay",
        },
    ),
    Mistake(
        "reg not passed on",
        "The network trains without the regularisation that was asked for. The loss does not know reg "
        "unless you hand it over.",
        {"y[batch], reg)": "y[batch])"},
    ),
)

FIRST_STEP = "An epoch's bookkeeping may follow its first step."
EPOCHS = {
    "step + 1 -> step + 0": FIRST_STEP,
    "(step + 1) % steps_per_epoch == 0 -> (step + 1) % steps_per_epoch == 1": FIRST_STEP,
    "len(X) // batch_size -> len(X) / batch_size": (
        "The same when batch_size divides N. The cases keep to that, since right loops differ in what they "
        "do with a remainder."
    ),
}

EXERCISES = [
    Exercise(
        f"{CLASS}.loss",
        points=8,
        cases=loss_cases,
        driver=net_loss,
        mistakes=LOSS_MISTAKES,
        loose_axes=("grads['b1']", "grads['b2']"),
        qualified=True,
    ),
    Exercise(
        f"{CLASS}.predict",
        points=1,
        cases=prediction_cases,
        driver=net_predictions,
        calls=("neural_net.TwoLayerNet.loss",),
        mistakes=(
            Mistake(
                "no ReLU",
                "These predictions skip the ReLU, so they come from another network than the one that is "
                "trained. A method that you have already written gives the right scores.",
                {
                    "self.loss(X)": "(X @ p['W1'] + p['b1']) @ p['W2'] + p['b2']",
                    "return": "p = self.params\nreturn",
                },
            ),
            Mistake(
                "biases left out",
                "These predictions ignore the biases, so they come from another network than the one that "
                "is trained. A method that you have already written gives the right scores.",
                {"self.loss(X)": "np.maximum(0, X @ self.params['W1']) @ self.params['W2']"},
            ),
            Mistake(
                "best example for each class",
                "There is one answer for each class, not one for each example. Which axis of the scores "
                "runs over the classes?",
                {"axis=1": "axis=0"},
            ),
        ),
    ),
    Exercise(
        f"{CLASS}.train",
        points=3,
        cases=training_cases,
        driver=net_training,
        judge=sound_training,
        mistakes=TRAINING_MISTAKES,
        equivalent=PRINTING | EPOCHS,
    ),
    ModelExercise(
        "two_layer",
        points=5,
        kinds=("two_layer",),
        metric="accuracy",
        thresholds={"real": (0.40, 0.49), "shapes": (0.45, 0.60)},
        features="pixels",
    ),
]
