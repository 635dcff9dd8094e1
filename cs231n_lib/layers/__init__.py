"""The layers that networks are built from.

Every layer is a pair of functions. `NAME_forward` returns the output and a cache: whatever the backward pass
will need, in any form that you like. `NAME_backward` takes the gradient of the loss with respect to that
output, and the cache, and returns the gradient with respect to each input. No layer changes the arrays that
it is given, since other layers' caches hold them too.
"""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "affine": ["affine_forward", "affine_backward"],
        "relu": ["relu_forward", "relu_backward"],
        "leaky": ["leaky_relu_forward", "leaky_relu_backward", "elu_forward", "elu_backward"],
        "saturating": ["tanh_forward", "tanh_backward", "sigmoid_forward", "sigmoid_backward"],
        "maxout": ["maxout_forward", "maxout_backward"],
        "losses": ["svm_loss", "softmax_loss"],
        "batchnorm": ["batchnorm_forward", "batchnorm_backward", "batchnorm_backward_alt"],
        "layernorm": ["layernorm_forward", "layernorm_backward"],
        "dropout": ["dropout_forward", "dropout_backward"],
        "conv_sizes": ["conv_output_shape", "conv_parameter_count", "receptive_field"],
        "conv": ["conv_forward_naive", "conv_backward_naive"],
        "pooling": [
            "max_pool_forward_naive",
            "max_pool_backward_naive",
            "avg_pool_forward_naive",
            "avg_pool_backward_naive",
        ],
        "spatial_batchnorm": ["spatial_batchnorm_forward", "spatial_batchnorm_backward"],
        "groupnorm": ["spatial_groupnorm_forward", "spatial_groupnorm_backward"],
    },
)
