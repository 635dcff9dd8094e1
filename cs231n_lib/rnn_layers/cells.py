"""The two kinds of recurrent layer, and starting weights for them."""

import numpy as np

# How many blocks of H columns the weights of each kind have.
BLOCKS = {"rnn": 1, "lstm": 4}


def random_weights(rows: int, columns: int) -> np.ndarray:
    """Return a matrix whose product with a vector has entries of about the size of that vector's."""
    return np.random.randn(rows, columns) / np.sqrt(rows)


def starting_biases(cell_type: str, hidden_dim: int, forget_bias: float) -> np.ndarray:
    """Return b for an "rnn" or an "lstm" layer: zeros, except for an LSTM's forget gate."""
    if cell_type not in BLOCKS:
        raise ValueError(f"cell_type must be 'rnn' or 'lstm', not {cell_type!r}.")
    b = np.zeros(BLOCKS[cell_type] * hidden_dim)
    if cell_type == "lstm":
        b[hidden_dim : 2 * hidden_dim] = forget_bias
    return b


def recurrent_params(
    cell_type: str, input_dim: int, hidden_dim: int, forget_bias: float = 0.0
) -> dict[str, np.ndarray]:
    """Return Wx, Wh and b to start training from."""
    b = starting_biases(cell_type, hidden_dim, forget_bias)
    return {"Wx": random_weights(input_dim, len(b)), "Wh": random_weights(hidden_dim, len(b)), "b": b}
