def positional_encoding(T, D):
    return np.sin(np.outer(range(T), 1e-4 ** (np.arange(D) // 2 * 2 / D)) + np.arange(D) % 2 * np.pi / 2)
