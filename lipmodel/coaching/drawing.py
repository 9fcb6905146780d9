"""The lips' outlines in the picture, for drawing over a video."""

from dataclasses import dataclass

import numpy as np

from lipmodel.arrays import Array, interpolate
from lipmodel.face import landmarks
from lipmodel.recording import Utterance


@dataclass(frozen=True, eq=False)
class Outlines:
    times: Array  # (n,) seconds in the recording, rising
    outer: Array  # (n, 20, 2) pixels of the upright picture, from the speaker's right corner
    inner: Array  # (n, 20, 2)
    picture_size: tuple[int, int]  # width and height


def outlines(utterance: Utterance) -> Outlines:
    """Give the lips' outlines in each frame of an utterance, for drawing over its video.

    Parameters
    ----------
    utterance : Utterance

    Returns
    -------
    Outlines
        `times` in seconds, shape (n,), from the frame that shows at the utterance's start to the
        first at or after its end; `outer` and `inner` in pixels of the upright picture, shape
        (n, 20, 2); and `picture_size`, its width and height.
    """
    track = utterance.recording.track
    first = max(int(np.searchsorted(track.times, utterance.start, "right")) - 1, 0)
    times = track.times[first : int(np.searchsorted(track.times, utterance.end)) + 1]
    points = interpolate(track.points[..., :2], track.times[track.tracked], times)
    width, height = track.picture_size.round().astype(int).tolist()
    return Outlines(times, points[:, landmarks.OUTER], points[:, landmarks.INNER], (width, height))
