"""The mouth at an even 25 steps a second, free of the camera's rate and the head's pose."""

from dataclasses import dataclass

import numpy as np

from lipmodel.arrays import RATE, Array, interpolate
from lipmodel.face import pose
from lipmodel.track import Track


@dataclass(frozen=True, eq=False)
class Motion:
    shapes: Array  # (steps, landmarks.COUNT, 2), as `pose.frontal` gives
    looks: Array  # (steps, *appearance.SHAPE)
    turnover: Array  # (steps,) of dark pixels, from one step to the next

    @classmethod
    def of(cls, track: Track) -> "Motion":
        """Step i is at i / RATE seconds. Frames that were skipped or lost are bridged."""
        at, tracked = np.arange(track.times[-1] * RATE + 0.5) / RATE, track.times[track.tracked]
        # A slow camera sees more change from frame to frame, for the same speech.
        gaps = np.maximum(np.diff(track.times, prepend=0) * RATE, 1).astype(np.float32)
        return cls(
            interpolate(pose.frontal(track.points), tracked, at),
            interpolate(track.looks.astype(np.float32), tracked, at),
            interpolate(track.turnover / np.sqrt(gaps), track.times, at),
        )

    def __len__(self) -> int:
        return len(self.shapes)

    def at(self, places: Array) -> "Motion":
        """The motion at the given steps, which may be fractions, repeat or run backwards."""
        index = np.arange(len(self))
        return Motion(*(interpolate(values, index, places) for values in self.arrays))

    @property
    def arrays(self) -> tuple[Array, Array, Array]:
        return self.shapes, self.looks, self.turnover
