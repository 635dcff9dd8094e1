def sgd_momentum(w, dw, config=None):
    config = with_defaults(config, learning_rate=1e-2, momentum=0.9)
    start_at_zero(config, w, "velocity")
    config["velocity"] *= config["momentum"]
    config["velocity"] -= config["learning_rate"] * dw
    w += config["velocity"]
    return w, config


def sgd_nesterov(w, dw, config=None):
    config = with_defaults(config, learning_rate=1e-2, momentum=0.9)
    start_at_zero(config, w, "velocity")
    mu, old = config["momentum"], config["velocity"]
    new = mu * old - config["learning_rate"] * dw
    return w - mu * old + (1 + mu) * new, config | {"velocity": new}
