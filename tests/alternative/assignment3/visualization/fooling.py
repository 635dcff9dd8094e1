def make_fooling_image(X, target_y, model, step_size=1.0, max_steps=100):
    scores, cache = model.forward(X)
    if max_steps == 0 or scores[0, target_y] == scores.max():
        return X
    g = model.backward(np.eye(1, scores.size, target_y), cache)
    moved = X + step_size * g / (np.sqrt(np.vdot(g, g)) + 1e-12)
    return make_fooling_image(moved, target_y, model, step_size, max_steps - 1)
