def adagrad(w, dw, config=None):
    config = with_defaults(config, learning_rate=1e-2, epsilon=1e-8)
    start_at_zero(config, w, "cache")
    config["cache"] += np.square(dw)
    w -= config["learning_rate"] * dw * (config["cache"] + config["epsilon"]) ** -0.5
    return w, config


def rmsprop(w, dw, config=None):
    config = with_defaults(config, learning_rate=1e-2, decay_rate=0.99, epsilon=1e-8)
    start_at_zero(config, w, "cache")
    config["cache"] += (1 - config["decay_rate"]) * (dw * dw - config["cache"])
    w -= config["learning_rate"] * dw / np.sqrt(config["cache"] + config["epsilon"])
    return w, config


def adam(w, dw, config=None):
    config = with_defaults(config, learning_rate=1e-3, beta1=0.9, beta2=0.999, epsilon=1e-8, t=0)
    start_at_zero(config, w, "m", "v")
    config["t"] += 1
    for key, beta, target in (("m", "beta1", dw), ("v", "beta2", dw * dw)):
        config[key] += (1 - config[beta]) * (target - config[key])
    # Both corrections go into the learning rate, as Kingma and Ba suggest for speed.
    t = config["t"]
    rate = config["learning_rate"] * (1 - config["beta2"] ** t) ** 0.5 / (1 - config["beta1"] ** t)
    w -= rate * config["m"] / np.sqrt(config["v"] + config["epsilon"])
    return w, config
