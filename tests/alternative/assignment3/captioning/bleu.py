def corpus_bleu(candidates, references, max_n=4):
    product = 1.0
    for n in range(1, max_n + 1):
        hits = []
        for words, truths in zip(candidates, references, strict=True):
            runs = [[text[k : k + n] for k in range(len(text) - n + 1)] for text in [words, *truths]]
            for k, run in enumerate(runs[0]):
                hits.append(any(other.count(run) > runs[0][:k].count(run) for other in runs[1:]))
        if not any(hits):
            return 0
        product *= np.mean(hits)
    c = r = 0
    for words, truths in zip(candidates, references, strict=True):
        lengths = np.sort([len(truth) for truth in truths])
        c, r = c + len(words), r + lengths[abs(lengths - len(words)).argmin()]
    return product ** (1 / max_n) * min(1, np.exp(1 - r / c))
