def compute_saliency_maps(X, y, model):
    maps = []
    for image, label in zip(X, y, strict=True):
        scores, cache = model.forward(image[None])
        gradient = model.backward(np.eye(scores.size)[[label]], cache)[0]
        maps.append(np.linalg.norm(gradient, np.inf, axis=0))
    return np.array(maps)
