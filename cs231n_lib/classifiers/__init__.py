"""Models that turn images into predictions."""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "fc_net": ["FullyConnectedNet"],
        "k_nearest_neighbor": ["KNearestNeighbor"],
        "linear_classifier": ["LinearClassifier", "LinearSVM", "Softmax"],
        "linear_svm": ["svm_loss_naive", "svm_loss_vectorized"],
        "softmax": ["softmax_loss_naive", "softmax_loss_vectorized"],
        "char_rnn": ["CharRNN"],
        "rnn": ["CaptioningRNN"],
        "sequence": ["SequenceClassifier"],
        "transformer": ["CaptioningTransformer"],
        "cnn": ["ThreeLayerConvNet"],
        # Two modules define a TwoLayerNet, so import it from the one that you mean.
    },
)
