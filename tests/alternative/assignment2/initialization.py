def xavier_init(fan_in, fan_out):
    return np.random.normal(scale=np.mean([fan_in, fan_out]) ** -0.5, size=(fan_out, fan_in)).T


def he_init(fan_in, fan_out):
    radius, turn = np.random.random((2, fan_in, fan_out))
    return np.sqrt(-4 * np.log1p(-radius) / fan_in) * np.cos(2 * np.pi * turn)
