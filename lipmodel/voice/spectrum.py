"""The log-mel spectrum that the speech encoder takes (Radford et al., 2022, section 2.2)."""

from functools import cache

import numpy as np
from scipy import fft

from lipmodel.arrays import Array
from lipmodel.voice.sound import SAMPLE_RATE

WINDOW, HOP, BANDS = 400, 160, 80  # Whisper's: 25 ms, every 10 ms
FULL_SCALE = WINDOW**2 * 3 / 16  # the summed `power` of sound whose mean square is 1
RANGE = 8.0  # Whisper's: powers of ten that are kept below the loudest
LEVEL = 1.0  # a guess: the log of the loud frames' mel power, so that gain does not matter


def power(samples: Array) -> Array:
    """The power in each frequency bin, shape (frames, WINDOW // 2 + 1)."""
    padded = np.pad(samples, WINDOW // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP]
    bins = fft.rfft(frames * np.hanning(WINDOW + 1)[:-1].astype(np.float32))
    return np.asarray(bins.real**2 + bins.imag**2)


def log_mel(bins: Array) -> Array:
    """`power` in mel bands at a standard level, shape (frames, BANDS)."""
    bands = bins @ _filters()
    loud = np.percentile(bands.sum(axis=1), 95) + 1e-12
    logs = np.log10(bands / loud + 1e-12) + LEVEL
    return np.asarray((np.maximum(logs, logs.max() - RANGE) + 4) / 4, np.float32)


@cache
def _filters() -> Array:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz (15 mels)."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
    triangles = [
        np.interp(hertz, edges[band : band + 3], (0, 2 / (edges[band + 2] - edges[band]), 0))
        for band in range(BANDS)
    ]
    return np.array(triangles, np.float32).T
