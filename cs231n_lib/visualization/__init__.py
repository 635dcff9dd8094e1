"""Ways to see what a trained network has learned, nearly all by gradients with respect to the image.

`model` is always a `cs231n_lib.pretrained.Network`, or in the checks a tiny one with the same two methods:

    out, cache = model.forward(X, end=layer)    that layer's output; without `end`, the scores (N, classes)
    dX = model.backward(dout, cache)            dout has the shape of out, and dX the shape of X
"""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "saliency": ["compute_saliency_maps"],
        "fooling": ["make_fooling_image"],
        "dreams": ["class_visualization_update_step", "deepdream_step"],
        "ascent": ["create_class_visualization", "deepdream"],
        "style": ["gram_matrix", "style_loss"],
        "restyling": ["restyle"],
        "transfer": ["fit_linear_head"],
    },
)
