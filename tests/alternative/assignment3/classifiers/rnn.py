class CaptioningRNN:
    def loss(self, features, captions):
        p = self.params
        forward, backward = (
            (rnn_forward, rnn_backward) if self.cell_type == "rnn" else (lstm_forward, lstm_backward)
        )
        read, wanted = np.delete(captions, -1, 1), np.delete(captions, 0, 1)
        h, cache = forward(p["W_embed"][read], self.initial_state(features)[0], p["Wx"], p["Wh"], p["b"])
        loss, dscores = temporal_softmax_loss(
            h @ p["W_vocab"] + p["b_vocab"], wanted, mask=wanted != self._null
        )
        grads = {name: np.zeros(value.shape) for name, value in p.items()}
        dvectors, dh0, grads["Wx"], grads["Wh"], grads["b"] = backward(dscores @ p["W_vocab"].T, cache)
        for place, word in np.ndenumerate(read):
            grads["W_embed"][word] += dvectors[place]
        grads.update(W_vocab=np.einsum("nth,ntv->hv", h, dscores), b_vocab=np.einsum("ntv->v", dscores))
        grads.update(W_proj=features.T @ dh0, b_proj=dh0.sum(0))
        return loss, grads

    def initial_state(self, features):
        p = self.params
        h = np.einsum("nd,dh->nh", features, p["W_proj"]) + p["b_proj"]
        return h, 0 * h

    def step(self, words, state):
        p = self.params
        h, c = state
        x = word_embedding_forward(words, p["W_embed"])[0]
        if self.cell_type == "lstm":
            h, c = lstm_step_forward(x, h, c, p["Wx"], p["Wh"], p["b"])[:2]
        else:
            h = np.tanh(x @ p["Wx"] + h @ p["Wh"] + p["b"])
        return h @ p["W_vocab"] + p["b_vocab"], (h, c)

    def sample(self, features, max_length=30):
        rows = []
        for image in features:
            row, state = [self._start], self.initial_state(image[None])
            while len(row) <= max_length and row[-1] != self._end:
                scores, state = self.step(np.array(row[-1:]), state)
                row.append(scores.argmax())
            rows.append(row[1:] + [self._null] * (max_length + 1 - len(row)))
        return np.array(rows)
