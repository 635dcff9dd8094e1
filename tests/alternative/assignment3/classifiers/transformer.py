class CaptioningTransformer:
    def loss(self, grids, captions):
        scores, _, cache = self.forward(grids, captions)
        wanted = np.full_like(captions, self._null)
        wanted[:, :-1] = captions[:, 1:]
        loss, dscores = temporal_softmax_loss(scores, wanted, wanted != self._null)
        return loss, self.backward(dscores, cache)
