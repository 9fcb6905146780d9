"""Which way up a video is, by its faces, where the file does not say."""

import math
from collections.abc import Iterator

import numpy as np

from lipmodel import video
from lipmodel.face import tracking
from lipmodel.video import Frame

# Set on one frame of each corpus speaker. A detector sees a face that is upside down too, but
# was never surer of one than 0.77.
PLAIN = 0.85  # a face that scores this, and does not lean, is upright
LEAST, MARGIN = (
    0.75,
    0.15,
)  # the two detectors' sum that turns a video, and its lead over not turning
# These are guesses.
VOTES, APART_S, SEARCHED_S = 3, 0.3, 10  # frames with a face that decide; how far apart; how far in


def turns(source: video.Source) -> int:
    """Find how a video that is sideways or upside down must be turned. `analyse` does this itself.

    Parameters
    ----------
    source : path or binary file

    Returns
    -------
    int
        Quarter turns clockwise, 0 to 3, after any that the file asks for. With no face, 0.

    Raises
    ------
    LipModelError
        If the file is not a usable video.

    Examples
    --------
    >>> lipmodel.video.transcode("take.webm", "copy.mp4", turns=lipmodel.turns("take.webm"))
    """
    votes = []
    for frame in _spaced(source):
        if is_plainly_upright(frame):
            return 0
        scores = [
            sum(_score(frame.turned(quarters), reach) for reach in tracking.SEARCH_SIDES)
            for quarters in range(4)
        ]
        # A detector can see a face in furniture, and FaceMesh does not.
        if any(scores) and tracking.Tracker()(frame.turned(int(np.argmax(scores)))) is not None:
            votes.append(scores)
        if len(votes) == VOTES:
            break
    means = np.mean(votes or [[0] * 4], axis=0)
    return int(means.argmax()) if means.max() >= max(LEAST, means[0] + MARGIN) else 0


def is_plainly_upright(frame: Frame) -> bool:
    return _score(frame, "Short") >= PLAIN


def _spaced(source: video.Source) -> Iterator[Frame]:
    last = -math.inf
    for frame in video.frames(source):
        if frame.time > SEARCHED_S:
            return
        if frame.time - last >= APART_S:
            last = frame.time
            yield frame


def _score(frame: Frame, reach: str) -> float:
    """How sure one detector is of a face that is nearer upright than sideways."""
    found = tracking.detected(frame, reach)
    return max((score for box, score in found if abs(box.angle) < math.pi / 4), default=0.0)
