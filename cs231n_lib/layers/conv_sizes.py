"""The arithmetic of a ConvNet's design: how large its outputs are, what it costs, and how far it sees."""


def conv_output_shape(
    input_shape: tuple[int, int, int], num_filters: int, filter_shape: tuple[int, int], stride: int, pad: int
) -> tuple[int, int, int]:
    """Return the shape of a convolution's output for one image.

    The image gets `pad` zeros on each of its four sides. A filter starts in the top left corner and moves by
    `stride` pixels at a time, for as long as all of it lies on the padded image. Rows and columns that are
    left over at the end are ignored.

    Args:
        input_shape: (C, H, W).
        num_filters: F.
        filter_shape: (HH, WW), its height and width. It fits on the padded image at least once.
        stride: 1 or more.
        pad: 0 or more.

    Returns:
        Three integers: the output's channels, height and width.
    """
    ### BEGIN SOLUTION
    _, H, W = input_shape
    HH, WW = filter_shape
    H_out = 1 + (H + 2 * pad - HH) // stride
    W_out = 1 + (W + 2 * pad - WW) // stride
    return num_filters, H_out, W_out
    ### END SOLUTION


def conv_parameter_count(
    input_shape: tuple[int, int, int], num_filters: int, filter_shape: tuple[int, int]
) -> int:
    """Return how many numbers a convolution layer learns, weights and biases together.

    Args:
        input_shape: (C, H, W).
        num_filters: F.
        filter_shape: (HH, WW), its height and width.
    """
    ### BEGIN SOLUTION
    C = input_shape[0]
    HH, WW = filter_shape
    return num_filters * (C * HH * WW + 1)
    ### END SOLUTION


def receptive_field(layers: list[tuple[int, int]]) -> int:
    """Return the width, in pixels, of the square of the image that one unit after these layers can see.

    Measure from the first pixel that can affect the unit to the last, in an image so large that its borders
    play no part.

    Args:
        layers: (window size, stride) of each convolution or pooling layer, from the image onwards. With no
            layers, the unit is a pixel and sees only itself.
    """
    ### BEGIN SOLUTION
    field = 1
    spacing = 1  # pixels between neighbouring units of the current layer
    for size, stride in layers:
        field += (size - 1) * spacing
        spacing *= stride
    return field
    ### END SOLUTION
