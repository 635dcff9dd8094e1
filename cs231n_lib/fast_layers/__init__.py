"""Convolution and pooling that are fast enough to train with. They are given, and need none of your code.

They take and return (N, C, H, W) arrays like the naive layers. Their results keep the channels last in
memory, so that the next layer reads whole pixels at once; only the strides of an array show it.

    tiles.py      cuts images into patches, and puts them together again
    im2col.py     convolution as one matrix product
    winograd.py   convolution by small filters, with a quarter or less of the multiplications
    conv.py       chooses between those, a few images at a time, and pools while the result is in the cache
    pool.py       max and average pooling
    threads.py    shares a batch between the processor's cores
"""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "conv": [
            "conv_forward_fast",
            "conv_backward_fast",
            "conv_pool_forward_fast",
            "conv_pool_backward_fast",
        ],
        "pool": [
            "max_pool_forward_fast",
            "max_pool_backward_fast",
            "avg_pool_forward_fast",
            "avg_pool_backward_fast",
        ],
        "threads": ["shared_cores"],
    },
)
