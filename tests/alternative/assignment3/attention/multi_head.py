def multi_head_attention_forward(x, memory, Wq, Wk, Wv, Wo, num_heads, mask=None):
    blocks = np.split(np.arange(len(Wo)), num_heads)
    heads = [attention_forward(x @ Wq[:, j], memory @ Wk[:, j], memory @ Wv[:, j], mask=mask) for j in blocks]
    out = sum(head[0] @ Wo[j] for j, head in zip(blocks, heads, strict=True))
    cache = {"inputs": (x, memory, Wq, Wk, Wv, Wo), "heads": list(zip(blocks, heads, strict=True))}
    return out, np.stack([head[1] for head in heads], axis=1), cache


def multi_head_attention_backward(dout, cache):
    x, memory, Wq, Wk, Wv, Wo = cache["inputs"]
    dx, dmemory, dWq, dWk, dWv, dWo = map(np.zeros_like, cache["inputs"])
    for j, (out, _, inner) in cache["heads"]:
        dWo[j] = np.einsum("nte,ntd->ed", out, dout)
        paths = [(x, dx, Wq, dWq), (memory, dmemory, Wk, dWk), (memory, dmemory, Wv, dWv)]
        for d, (source, dsource, W, dW) in zip(attention_backward(dout @ Wo[j].T, inner), paths, strict=True):
            dsource += d @ W[:, j].T
            dW[:, j] = np.einsum("ntd,nte->de", source, d)
    return dx, dmemory, dWq, dWk, dWv, dWo
