def clip_gradients(grads, max_norm):
    norm = np.linalg.norm([np.linalg.norm(np.ravel(g)) for g in grads.values()])
    for g in grads.values():
        g *= min(1, max_norm / (norm + 1e-12))
    return grads, norm
