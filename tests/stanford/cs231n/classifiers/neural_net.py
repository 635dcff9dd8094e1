import matplotlib.pyplot as plt
import numpy as np
from past.builtins import xrange


class TwoLayerNet(object):
    def __init__(self, input_size, hidden_size, output_size, std=1e-4):
        self.params = {}
        for k, shape in [("1", (input_size, hidden_size)), ("2", (hidden_size, output_size))]:
            self.params.update({"W" + k: np.random.normal(0, std, shape), "b" + k: np.zeros(shape[1])})

    def loss(self, X, y=None, reg=0.0):
        p = self.params
        hidden = (X @ p["W1"] + p["b1"]).clip(0)
        s = hidden @ p["W2"] + p["b2"]
        if y is None:
            return s
        right, log_p = np.eye(s.shape[1])[y], s - np.logaddexp.reduce(s, 1)[:, None]
        value, ds, slopes = -(right * log_p).sum() / len(X), (np.exp(log_p) - right) / len(X), {}
        for k, below, d in [("2", hidden, ds), ("1", X, ds @ p["W2"].T * (hidden > 0))]:
            value += reg * (p["W" + k] ** 2).sum()
            slopes.update({"W" + k: below.T @ d + 2 * reg * p["W" + k], "b" + k: d.sum(0)})
        return value, slopes

    def train(
        self,
        X,
        y,
        X_val,
        y_val,
        learning_rate=1e-3,
        learning_rate_decay=0.95,
        reg=5e-6,
        num_iters=100,
        batch_size=200,
        verbose=False,
    ):
        log = {"loss_history": [], "train_acc_history": [], "val_acc_history": []}
        for count in xrange(num_iters):
            rows = np.random.choice(len(X), batch_size)
            value, slopes = self.loss(X[rows], y=y[rows], reg=reg)
            log["loss_history"].append(value)
            for name in slopes:
                self.params[name] -= learning_rate * slopes[name]
            if count % max(len(X) / batch_size, 1) == 0:
                log["train_acc_history"].append(np.mean(self.predict(X[rows]) == y[rows]))
                log["val_acc_history"].append(np.mean(self.predict(X_val) == y_val))
                learning_rate *= learning_rate_decay
        return log

    def predict(self, X):
        return self.loss(X).argmax(1)
