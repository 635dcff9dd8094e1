def beam_step(totals, scores, finished, width, null):
    beams = []
    for image in zip(totals, scores, finished, strict=True):
        options = []
        for parent, (total, row, ended) in enumerate(zip(*image, strict=True)):
            if ended:
                options.append((total, parent, null))
                continue
            p = np.exp(row - row.max())
            extended = total + np.log(p / p.sum() + 1e-12)
            options += [(extended[word], parent, word) for word in np.argsort(row)[-width:]]
        beams.append(sorted(options, reverse=True)[:width])
    best, parents, words = np.moveaxis(np.array(beams), 2, 0)
    return parents.astype(int), words.astype(int), best
