class TwoLayerNet:
    def loss(self, X, y=None, reg=0.0):
        p = self.params
        z = np.einsum("nd,dh->nh", X, p["W1"]) + p["b1"]
        hidden = z * (z >= 0)
        scores = np.einsum("nh,hc->nc", hidden, p["W2"]) + p["b2"]
        if y is None:
            return scores

        probs = np.exp(scores - scores.max(1)[:, None])
        probs /= probs.sum(1)[:, None]
        true = np.equal.outer(y, np.arange(p["b2"].size))
        dscores = (probs - true) / y.size
        dz = np.einsum("nc,hc,nh->nh", dscores, p["W2"], z >= 0)
        penalty = sum(np.vdot(p[name], p[name]) for name in p if name.startswith("W"))
        return reg * penalty - np.log(probs[true]).mean(), {
            "b2": np.ones(y.size) @ dscores,
            "b1": np.ones(y.size) @ dz,
            "W2": np.einsum("nh,nc->hc", hidden, dscores) + 2 * reg * p["W2"],
            "W1": np.einsum("nd,nh->dh", X, dz) + 2 * reg * p["W1"],
        }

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
        history = {"loss_history": [], "train_acc_history": [], "val_acc_history": []}
        for step, rows in enumerate(np.random.randint(len(X), size=(num_iters, batch_size))):
            epoch, place = divmod(step, len(X) // batch_size)
            loss, grads = self.loss(X.take(rows, 0), y=y.take(rows), reg=reg)
            rate = learning_rate * learning_rate_decay ** (epoch + (place > 0))
            self.params = {name: value - rate * grads[name] for name, value in self.params.items()}
            history["loss_history"] += [loss]
            if verbose:
                print_progress(step, num_iters, loss)
            if place == 0:
                history["val_acc_history"] += [1 - np.mean(self.predict(X_val) != y_val)]
                history["train_acc_history"] += [1 - np.mean(self.predict(X[rows]) != y[rows])]
        return history

    def predict(self, X):
        hidden = (X @ self.params["W1"] + self.params["b1"]).clip(min=0)
        return np.argmin(-(hidden @ self.params["W2"] + self.params["b2"]), axis=-1)
