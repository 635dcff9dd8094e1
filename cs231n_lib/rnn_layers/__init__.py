"""Layers for sequences.

N is the number of sequences in a batch, T the number of time steps, D the size of an input, H the size of the
hidden state and V the size of the vocabulary.
"""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "activations": ["sigmoid"],
        "embedding": ["word_embedding_forward", "word_embedding_backward"],
        "lstm": ["lstm_step_forward", "lstm_step_backward", "lstm_forward", "lstm_backward"],
        "temporal_affine": ["temporal_affine_forward", "temporal_affine_backward"],
        "temporal_softmax": ["temporal_softmax_loss"],
        "vanilla": ["rnn_step_forward", "rnn_step_backward", "rnn_forward", "rnn_backward"],
    },
)
