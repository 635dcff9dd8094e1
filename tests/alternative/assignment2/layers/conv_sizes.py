def conv_output_shape(input_shape, num_filters, filter_shape, stride, pad):
    sides = zip(input_shape[1:], filter_shape, strict=True)
    return num_filters, *(len(range(-pad, side + pad - window + 1, stride)) for side, window in sides)


def conv_parameter_count(input_shape, num_filters, filter_shape):
    import numpy as np

    return np.prod([num_filters, input_shape[0], *filter_shape]) + num_filters


def receptive_field(layers):
    seen = {0}
    for window, stride in reversed(layers):
        seen = {unit * stride + offset for unit in seen for offset in range(window)}
    return max(seen) + 1
