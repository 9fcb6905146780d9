"""From frames to a recording. A file and a live camera take the same path, a frame at a time."""

from dataclasses import dataclass

import cv2
import numpy as np

from lipmodel import models, video
from lipmodel.arrays import Array
from lipmodel.errors import NoFace, OverLimit
from lipmodel.face import appearance, tracking
from lipmodel.recording import Recording
from lipmodel.speech import intensity
from lipmodel.track import MOST_FRAMES, MOST_TRACK_SECONDS, Track
from lipmodel.video import Box, Frame

# These are guesses. scripts/bench every_frame and skipping measure what the savings cost.
LEAST_GAP_S = 0.027  # frames closer than this tell nothing new, so about 30 a second are used
CALM_S = 0.2  # once the mouth has not changed quickly for this long, the decoder may leave gaps
CALM_GAP_S = 0.105  # the widest such gap; any wider would count as a low frame rate
REFRESH_S = 0.5  # a resting face is still tracked this often, to place the mouth region
RETRY_S = 0.2  # how often to search for a face, once none has been seen for REFRESH_S
REGION_SHARE = 0.8  # the mouth region's width and height, as a share of the mouth's box
REGION = (32, 24)  # columns and rows of the mouth region


@dataclass
class _Row:
    time: float
    seen: bool = False
    dark: float = 0.0
    turnover: float = 0.0
    points: Array | None = None
    looks: Array | None = None


class Analyser:
    """Track the lips a frame at a time, as `analyse` does for a file.

    It keeps only the last picture, and does not run the face tracker while the mouth is at rest.

    Parameters
    ----------
    speaker : str, optional
        As for `analyse`.

    Examples
    --------
    >>> analyser = lipmodel.Analyser("ana")
    >>> for seconds, jpeg in pictures:
    ...     analyser.feed(lipmodel.decode_picture(jpeg, seconds))
    >>> recording = analyser.finish()
    """

    def __init__(self, speaker: str | None = None) -> None:
        self.speaker = speaker
        self._rows: list[_Row] = []
        self._tracker = tracking.Tracker()
        self._gate = intensity.Gate()
        self._threshold = 0.0
        self._region: Box | None = None
        self._previous: Frame | None = None
        self._darkness = self._tracked_darkness = np.zeros(())
        self._tried = self._found = self._moved = -np.inf

    def spacing(self) -> float:
        """How many seconds apart the next frames may be."""
        is_moving = self._rows and self._rows[-1].time - self._moved < CALM_S
        return 0.0 if is_moving else CALM_GAP_S

    def feed(self, frame: Frame) -> None:
        """Take the next frame. One that comes under 27 ms after the last is ignored.

        Raises
        ------
        LipModelError
            With the code ``over_limit``, once the recording is too long.
        """
        if self._rows and frame.time - self._rows[-1].time < LEAST_GAP_S:
            return
        if len(self._rows) >= MOST_FRAMES or frame.time > MOST_TRACK_SECONDS:
            raise OverLimit("The recording is over the length limit.")
        row = _Row(frame.time)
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
                    self._moved = frame.time
                if self._previous and self._rows[-1].points is None:
                    self._track(self._previous, self._rows[-1])  # where the movement set out from
                self._track(frame, row)
            elif frame.time - self._tried >= REFRESH_S:
                self._track(frame, row)
        self._rows.append(row)
        self._previous = frame

    def finish(self) -> Recording:
        """The recording so far. More frames may be fed afterwards.

        Raises
        ------
        LipModelError
            With the code ``no_face``, ``face_too_small`` or ``face_turned_away``.
        """
        rows = self._rows
        tracked = [index for index, row in enumerate(rows) if row.points is not None]
        if not tracked or self._previous is None:
            raise NoFace
        track = Track(
            times=np.array([row.time for row in rows], float),
            seen=np.array([row.seen for row in rows]),
            dark=np.array([row.dark for row in rows], np.float32),
            turnover=np.array([row.turnover for row in rows], np.float32),
            tracked=np.array(tracked, np.int32),
            points=np.round(np.array([rows[i].points for i in tracked]) * 64) / 64,  # packs well
            looks=np.array([rows[i].looks for i in tracked]),
            picture_size=np.array([self._previous.whole.width, self._previous.whole.height]),
        )
        return Recording(track, self.speaker)

    def _track(self, frame: Frame, row: _Row) -> None:
        if not self._rows:
            self._found = frame.time
        self._tried = frame.time
        row.points = self._tracker(frame)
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


def analyse(
    source: video.Source, speaker: str | None = None, progress: video.Progress | None = None
) -> Recording:
    """Track the lips in a video file.

    Parameters
    ----------
    source : path or binary file
        The video. Its format is known by its content, not its name.
    speaker : str, optional
        Any label for the person. The judge takes out the habits of takes that share one.
    progress : callable, optional
        Called now and then with the share that is done, from 0 to 1.

    Returns
    -------
    Recording

    Raises
    ------
    LipModelError
        If the file is not a usable video of a face. Its `code` says why.

    Examples
    --------
    >>> recording = lipmodel.analyse("take.webm", speaker="ana")
    >>> attempt = recording.cut()
    """
    analyser = Analyser(speaker)
    for frame in video.frames(source, progress, spacing=analyser.spacing):
        analyser.feed(frame)
    return analyser.finish()


def warm_up() -> None:
    """Load the tracker and the models now, so that the first recording does not wait for them."""
    tracking.warm_up()
    for name in ("segmenter", "encoder", "judge"):
        models.load(name)
