"""The camera in front of a mouth that was never filmed."""

import numpy as np

from lipmodel.arrays import RATE, Array
from lipmodel.features.motion import Motion
from lipmodel.track import Track

SIZE, PICTURE = 200, (640.0, 480.0)  # pixels of the face and of the picture
# Of dark pixels: that of a resting mouth, and for each unit of movement. About as in GRID.
STILL_TURNOVER, MOVING_TURNOVER = 0.004, 0.04


def track(motion: Motion, depths: Array) -> Track:
    """`motion` as a camera straight in front of it would have tracked it."""
    count = len(motion)
    points = np.dstack([motion.shapes, np.tile(depths, (count, 1))]) * SIZE
    points[..., :2] += np.array(PICTURE) / 2
    return Track(
        times=np.arange(count) / RATE,
        seen=np.ones(count, bool),
        dark=np.zeros(count, np.float32),
        turnover=motion.turnover.astype(np.float32),
        tracked=np.arange(count, dtype=np.int32),
        points=(np.round(points * 16) / 16).astype(np.float32),
        looks=motion.looks.astype(np.float16),
        picture_size=np.array(PICTURE),
    )
