import numpy as np

from ..layers import *
from ..rnn_layers import *


class CaptioningRNN(object):
    def __init__(
        self, word_to_idx, input_dim=512, wordvec_dim=128, hidden_dim=128, cell_type="rnn", dtype=np.float32
    ):
        self.cell_type, self.dtype, self.word_to_idx = cell_type, dtype, word_to_idx
        self.idx_to_word = dict(zip(word_to_idx.values(), word_to_idx))
        self._null, self._start, self._end = map(word_to_idx.get, ["<NULL>", "<START>", "<END>"])
        V, H, wide = len(word_to_idx), hidden_dim, hidden_dim * (4 if cell_type == "lstm" else 1)
        shapes = dict(W_embed=(V, wordvec_dim), W_proj=(input_dim, H), W_vocab=(H, V))
        shapes.update(Wx=(wordvec_dim, wide), Wh=(H, wide))
        self.params = {name: np.random.normal(0, s[0] ** -0.5, s).astype(dtype) for name, s in shapes.items()}
        self.params.update(b_proj=np.zeros(H, dtype), b=np.zeros(wide, dtype), b_vocab=np.zeros(V, dtype))

    def loss(self, features, captions):
        p, g, lstm = self.params, {}, self.cell_type == "lstm"
        h0, image = affine_forward(features, p["W_proj"], p["b_proj"])
        x, words = word_embedding_forward(captions[:, :-1], p["W_embed"])
        h, tape = (lstm_forward if lstm else rnn_forward)(x, h0, p["Wx"], p["Wh"], p["b"])
        s, top = temporal_affine_forward(h, p["W_vocab"], p["b_vocab"])
        value, d = temporal_softmax_loss(s, captions[:, 1:], captions[:, 1:] != self._null, verbose=False)
        d, g["W_vocab"], g["b_vocab"] = temporal_affine_backward(d, top)
        d, dh0, g["Wx"], g["Wh"], g["b"] = (lstm_backward if lstm else rnn_backward)(d, tape)
        g["W_embed"] = word_embedding_backward(d, words)
        _, g["W_proj"], g["b_proj"] = affine_backward(dh0, image)
        return value, g

    def sample(self, features, max_length=30):
        p, written = self.params, np.zeros((len(features), max_length), np.int32)
        h, c, word = features @ p["W_proj"] + p["b_proj"], 0, [self._start] * len(features)
        for t in range(max_length):
            x = word_embedding_forward(word, p["W_embed"])[0]
            if self.cell_type == "lstm":
                h, c, _ = lstm_step_forward(x, h, c, p["Wx"], p["Wh"], p["b"])
            else:
                h, _ = rnn_step_forward(x, h, p["Wx"], p["Wh"], p["b"])
            written[:, t] = word = (h @ p["W_vocab"] + p["b_vocab"]).argmax(1)
        return written
