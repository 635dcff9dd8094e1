"""Reporting from inside a training loop."""


def print_progress(step: int, num_iters: int, loss: float) -> None:
    """Print the loss at every hundredth step, counting from 0, and at the last."""
    if step % 100 == 0 or step == num_iters - 1:
        print(f"step {step:>5} of {num_iters}: loss {loss:.4f}")
