def build_vocabulary(words, max_size):
    import numpy as np

    distinct, counts = np.unique(words, return_counts=True)
    kept = distinct[np.argsort(-counts, kind="stable")][: max_size - 1]
    return {**dict(zip(kept, np.arange(1, max_size), strict=False)), UNKNOWN: 0}
