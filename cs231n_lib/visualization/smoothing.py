"""Making a change to an image look more like a photo and less like static."""

import numpy as np


def smooth(change: np.ndarray, strength: float) -> np.ndarray:
    """Weaken the fine detail and the colour of a change to images (N, 3, H, W). A strength of 0 does nothing.

    In photos, fine patterns are fainter than coarse ones, and red, green and blue rise and fall together. A
    raw gradient is not like that. The filter is linear and symmetric, so it is also its own backward pass.
    """
    height, width = change.shape[2:]
    cycles = np.hypot(np.fft.fftfreq(height)[:, None] * height, np.fft.rfftfreq(width) * width)
    coarse = np.fft.irfft2(np.fft.rfft2(change) * (1 + cycles / 2) ** -strength, (height, width))
    grey = coarse.mean(axis=1, keepdims=True)
    return (grey + 0.5**strength * (coarse - grey)).astype(change.dtype)
