def gram_matrix(features, normalize=True):
    return np.einsum("nihw,njhw->nij", features, features) / (features[0].size if normalize else 1)


def style_loss(features, target_gram, weight):
    gap = gram_matrix(features) - target_gram
    pull = np.einsum("nij,njhw->nihw", gap + gap.swapaxes(1, 2), features)
    return weight * np.vdot(gap, gap), 2 * weight * pull / features[0].size
