class LinearClassifier:
    def train(self, X, y, learning_rate=1e-3, reg=1e-5, num_iters=100, batch_size=200, verbose=False):
        if self.W is None:
            dtype = np.result_type(X, np.float32)
            self.W = (0.001 * np.random.randn(X.shape[1], int(np.max(y)) + 1)).astype(dtype)

        losses = []
        while len(losses) < num_iters:
            chosen = np.zeros(len(X), bool)
            chosen[np.random.random(len(X)).argsort()[:batch_size]] = True
            loss, step = self.loss(X_batch=X[chosen], y_batch=y[chosen], reg=reg)
            step *= -learning_rate
            self.W += step
            if verbose:
                print_progress(len(losses), num_iters, loss)
            losses.append(loss)
        return losses

    def predict(self, X):
        return np.einsum("nd,dc->cn", X, self.W).argsort(axis=0)[-1]
