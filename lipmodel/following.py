"""One face's lip track, made a frame at a time. The face tracker rests while the mouth does."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import appearance, tracking
from lipmodel.speech import intensity
from lipmodel.track import Track
from lipmodel.video import Box, Frame

# These are guesses. scripts/bench every_frame measures what the savings cost.
REFRESH_S = 0.5  # a resting face is still tracked this often, to place the mouth region
RETRY_S = 0.2  # how often to search for a face, once none has been seen for REFRESH_S
REGION_SHARE = 0.8  # the mouth region's width and height, as a share of the mouth's box
REGION = (32, 24)  # columns and rows of the mouth region


@dataclass
class Row:
    time: float
    seen: bool = False
    dark: float = 0.0
    turnover: float = 0.0
    points: Array | None = None
    looks: Array | None = None


class Follower:
    """It has a row for every frame of the recording; `missed` are the times of those before it."""

    def __init__(self, tracker: tracking.Tracker, missed: Sequence[float] = ()) -> None:
        self.tracker = tracker
        self.rows = [Row(time) for time in missed]
        self.moved = -np.inf  # when the mouth last changed quickly
        self._gate = intensity.Gate()
        self._threshold = 0.0
        self._region: Box | None = None
        self._previous: Frame | None = None
        self._taken: Sequence[Box] = ()
        self._darkness = self._tracked_darkness = np.zeros(())
        self._tried = self._found = -np.inf

    def feed(self, frame: Frame, taken: Sequence[Box]) -> None:
        """Take the next frame, in which the faces in `taken` are other people's."""
        self._taken = taken
        row = Row(frame.time)
        if (last := self._previous) and (frame.canvas or last.canvas) and frame.size != last.size:
            # The picture has changed shape, so the face is elsewhere and may have another size.
            self.tracker, self._region, self._found = tracking.Tracker(), None, frame.time
        if self._region is None:
            if frame.time - self._found < REFRESH_S or frame.time - self._tried >= RETRY_S:
                self._track(frame, row)
        else:
            before, self._darkness = self._darkness, self._dark_pixels(frame, self._region)
            row.seen, row.dark = True, cv2.mean(self._darkness)[0]
            row.turnover = intensity.turnover(before, self._darkness)
            self._gate.observe(row.turnover)
            drift = row.turnover
            if before is not self._tracked_darkness:
                drift = intensity.turnover(self._tracked_darkness, self._darkness)
            if self._gate.opens(drift):
                if row.turnover > intensity.MOST_MEAN:
                    self.moved = frame.time
                if self._previous and self.rows[-1].points is None:
                    self._track(self._previous, self.rows[-1])  # where the movement set out from
                self._track(frame, row)
            elif frame.time - self._tried >= REFRESH_S:
                self._track(frame, row)
        self.rows.append(row)
        self._previous = frame

    def track(self, first: int, start: float) -> Track | None:
        """The track from row `first` on, timed from `start`; None if the face was never in it."""
        rows = self.rows[first:]
        tracked = [index for index, row in enumerate(rows) if row.points is not None]
        if not tracked or self._previous is None:
            return None
        return Track(
            times=np.array([row.time for row in rows], float) - start,
            seen=np.array([row.seen for row in rows]),
            dark=np.array([row.dark for row in rows], np.float32),
            turnover=np.array([row.turnover for row in rows], np.float32),
            tracked=np.array(tracked, np.int32),
            points=np.round(np.array([rows[i].points for i in tracked]) * 64) / 64,  # packs well
            looks=np.array([rows[i].looks for i in tracked]),
            picture_size=np.array([self._previous.whole.width, self._previous.whole.height]),
        )

    def _track(self, frame: Frame, row: Row) -> None:
        if self._previous is None:
            self._found = frame.time
        self._tried = frame.time
        row.points = self.tracker(frame, self._taken)
        row.seen = row.points is not None
        if row.points is None:
            self._region, row.dark, row.turnover = None, 0.0, 0.0
            return
        self._found = frame.time
        box = appearance.mouth_box(row.points)
        row.looks = appearance.measure(frame, row.points, box)
        region = Box(box.x, box.y, REGION_SHARE * box.width, REGION_SHARE * box.height, box.angle)
        if self._region is None or tracking.shift(self._region, region) > 0.12:
            self._region = region
            self._threshold = self._threshold or intensity.dark_threshold(self._grey(frame, region))
            self._darkness = self._dark_pixels(frame, region)
            row.dark = cv2.mean(self._darkness)[0]
        self._tracked_darkness = self._darkness

    def _dark_pixels(self, frame: Frame, region: Box) -> Array:
        return intensity.darkness(self._grey(frame, region), self._threshold)

    @staticmethod
    def _grey(frame: Frame, region: Box) -> Array:
        return cv2.GaussianBlur(frame.grey(region, *REGION), (3, 3), 0)
