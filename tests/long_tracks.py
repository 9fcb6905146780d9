"""Long recordings that cost no tracking."""

from dataclasses import replace

import numpy as np

import lipmodel


def repeated(recording, times):
    """The recording again and again, with no gap."""
    track = recording.track
    tiled = ("seen", "dark", "turnover", "points", "looks")
    return lipmodel.Recording(
        replace(
            track,
            times=np.concatenate([track.times + n * recording.duration for n in range(times)]),
            tracked=np.concatenate([track.tracked + n * len(track.times) for n in range(times)]),
            **{name: np.concatenate([getattr(track, name)] * times) for name in tiled},
        )
    )
