class SequenceClassifier:
    def loss(self, X, y=None):
        p = self.params
        h0 = np.zeros((len(X), self.hidden_dim), dtype=self.dtype)
        layers = {"rnn": (rnn_forward, rnn_backward), "lstm": (lstm_forward, lstm_backward)}
        forward, backward = layers[self.cell_type]
        one_hot = np.eye(len(p["W_embed"]))[X]
        h, cache = forward(one_hot @ p["W_embed"], h0, p["Wx"], p["Wh"], p["b"])
        scores = h[:, -1] @ p["W_out"] + p["b_out"]
        if y is None:
            return scores
        loss, dscores = softmax_loss(scores, y)
        dh = np.einsum("nc,hc,t->nth", dscores, p["W_out"], np.eye(X.shape[1])[-1])
        grads = {"b_out": dscores.sum(0), "W_out": h[:, -1].T @ dscores}
        dvectors, _, grads["Wx"], grads["Wh"], grads["b"] = backward(dh, cache)
        return loss, grads | {"W_embed": np.einsum("ntv,ntd->vd", one_hot, dvectors)}
