def channels_first(images):
    return np.moveaxis(images, -1, 1)


def row_shares(counts):
    return np.einsum("nc,n->nc", counts, 1 / np.einsum("nc->n", counts))


def pick_entries(table, columns):
    return np.take_along_axis(table, columns[:, None], 1).ravel()


def blank_patch(image, top, left, size):
    row, column, _ = np.indices(image.shape, sparse=True)
    inside = (top <= row) & (row < top + size) & (left <= column) & (column < left + size)
    return np.where(inside, 0, image)


def brighten(images, amount):
    table = np.minimum(np.maximum(np.arange(256) + amount, 0), 255).astype(np.uint8)
    return table[images]
