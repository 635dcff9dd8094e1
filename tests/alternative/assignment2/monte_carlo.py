def monte_carlo_average(sample_scores, num_samples):
    total = squares = 0
    for _ in range(num_samples):
        scores = sample_scores()
        probs = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        total, squares = total + probs, squares + probs**2
    mean = total / num_samples
    return mean, np.sqrt(np.maximum(squares / num_samples - mean**2, 0))
