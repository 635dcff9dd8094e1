import numpy as np


def _fill(config, **defaults):
    config = {} if config is None else config
    for key in defaults:
        config.setdefault(key, defaults[key])
    return config


def sgd(w, dw, config=None):
    c = _fill(config, learning_rate=1e-2)
    w -= dw * c["learning_rate"]
    return w, c


def sgd_momentum(w, dw, config=None):
    c = _fill(config, learning_rate=1e-2, momentum=0.9, velocity=0 * w)
    c["velocity"] = c["velocity"] * c["momentum"] - dw * c["learning_rate"]
    return w + c["velocity"], c


def rmsprop(w, dw, config=None):
    c = _fill(config, learning_rate=1e-2, decay_rate=0.99, epsilon=1e-8, cache=0 * w)
    c["cache"] = c["cache"] + (1 - c["decay_rate"]) * (dw**2 - c["cache"])
    w -= dw * c["learning_rate"] / (c["cache"] ** 0.5 + c["epsilon"])
    return w, c


def adam(w, dw, config=None):
    c = _fill(config, learning_rate=1e-3, beta1=0.9, beta2=0.999, epsilon=1e-8, m=0 * w, v=0 * w, t=0)
    c["t"] += 1
    c["m"] = c["m"] + (1 - c["beta1"]) * (dw - c["m"])
    c["v"] = c["v"] + (1 - c["beta2"]) * (dw**2 - c["v"])
    mean, square = c["m"] / (1 - c["beta1"] ** c["t"]), c["v"] / (1 - c["beta2"] ** c["t"])
    return w - c["learning_rate"] * mean / (square**0.5 + c["epsilon"]), c
