"""Mistakes that the two training loops have in common."""

from autograder.references.declare import Mistake

PRINTING = dict.fromkeys(
    [
        "if verbose: -> pass",
        "if verbose: -> if False:",
        "print_progress(step, num_iters, loss) -> pass",
        "print_progress(step, num_iters, loss) -> print_progress(step, 100, loss)",
    ],
    "It changes only what is printed, which is not checked.",
)


def sgd_mistakes(gradient: str) -> tuple[Mistake, ...]:
    """`gradient` is the text that stands for the gradient in the solution's update."""
    draw, update = "np.random.choice(len(X), batch_size)", f"-= learning_rate * {gradient}"
    return (
        Mistake(
            "labels drawn apart",
            "The examples and the labels of a minibatch do not belong together, so there is nothing to learn "
            "from. Draw one set of positions, and use it for both.",
            {"self.loss(X[batch], y[batch]": f"self.loss(X[batch], y[{draw}]"},
        ),
        Mistake(
            "step uphill",
            "Each step goes along the gradient, which is the direction in which the loss rises fastest.",
            {update: f"+= learning_rate * {gradient}"},
        ),
        Mistake(
            "learning rate unused",
            "Each step is the whole gradient. The gradient gives a direction; how far to go along it is the "
            "learning rate's job.",
            {update: f"-= {gradient}"},
        ),
        Mistake(
            "gradient averaged twice",
            "The steps are batch_size times too short. The loss has already averaged over the minibatch.",
            {update: f"{update} / batch_size"},
        ),
        Mistake(
            "one minibatch throughout",
            "The minibatch never changes, so the model learns only those few examples. Draw inside the loop, "
            "and do not reseed the generator there.",
            {f"batch = {draw}": f"np.random.seed(0); batch = {draw}"},
        ),
        Mistake(
            "part of the data never drawn",
            "Some examples can never be drawn. Check the range that the positions come from: it should be "
            "the number of examples, not the batch size or the number of features.",
            {draw: "np.random.choice(batch_size, batch_size)"},
        ),
    )
