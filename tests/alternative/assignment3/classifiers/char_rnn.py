class CharRNN:
    def loss(self, x, y, h0):
        p = self.params
        h, cache = rnn_forward(p["W_embed"][x], h0, p["Wx"], p["Wh"], p["b"])
        scores = np.einsum("nth,hv->ntv", h, p["W_vocab"]) + p["b_vocab"]
        if y is None:
            return scores, h[:, -1]
        loss, dscores = temporal_softmax_loss(scores, y, y >= 0)
        dvectors, _, *recurrent = rnn_backward(dscores @ p["W_vocab"].T, cache)
        grads = dict(zip(["Wx", "Wh", "b"], recurrent, strict=True))
        grads["W_vocab"], grads["b_vocab"] = np.einsum("nth,ntv->hv", h, dscores), dscores.sum((0, 1))
        grads["W_embed"] = np.array([dvectors[x == v].sum(0) for v in range(len(p["W_embed"]))])
        return loss, grads, h[:, -1]
