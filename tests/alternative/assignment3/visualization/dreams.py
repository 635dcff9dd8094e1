def class_visualization_update_step(img, model, target_y, l2_reg, learning_rate):
    scores, cache = model.forward(img)
    downhill = 2 * l2_reg * img + model.backward(-np.eye(1, scores.size, target_y), cache)
    img -= learning_rate / np.linalg.norm(downhill) * downhill
    return img


def deepdream_step(img, layer, model, learning_rate):
    g = model.backward(*model.forward(img, end=layer))
    return img + g * (learning_rate / np.sqrt(np.vdot(g, g) + 1e-12))
