"""Attention and the Transformer's decoder block.

N is the batch size, T the number of positions that ask, S the number that are attended to, and D the size of
a vector.
"""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "block": ["decoder_block_forward", "decoder_block_backward"],
        "dot_product": ["attention_forward", "attention_backward", "causal_mask"],
        "multi_head": ["multi_head_attention_forward", "multi_head_attention_backward"],
        "position": ["positional_encoding"],
    },
)
