"""From frames to a recording. A file and a live camera take the same path, a frame at a time."""

from contextlib import closing
from dataclasses import replace
from itertools import chain

import numpy as np

from lipmodel import models, speaking, video
from lipmodel.errors import LipModelError, NoFace, OverLimit
from lipmodel.face import tracking, upright
from lipmodel.following import Follower
from lipmodel.recording import Recording
from lipmodel.speaking import Speaker
from lipmodel.track import MOST_FRAMES, MOST_TRACK_SECONDS
from lipmodel.video import Box, Frame

# These are guesses. scripts/bench skipping measures what the savings cost.
LEAST_GAP_S = 0.027  # frames closer than this tell nothing new, so about 30 a second are used
CALM_S = 0.2  # once no mouth has changed quickly for this long, the decoder may leave gaps
CALM_GAP_S = 0.105  # the widest such gap; any wider would count as a low frame rate
LOOK_AROUND_S = 1.5  # how often to look for one more face
MOST_FACES = 4


class Analyser:
    """Track the lips a frame at a time, as `analyse` does for a file.

    It follows up to four faces. It keeps only the last picture, and does not run the face tracker
    on a mouth at rest.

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
        self._times: list[float] = []
        self._followers = [Follower(tracking.Tracker())]
        self._clock = video.Clock()
        self._looked_around = -np.inf

    def spacing(self) -> float:
        """How many seconds apart the next frames may be."""
        moved = max(follower.moved for follower in self._followers)
        return 0.0 if self._times and self._times[-1] - moved < CALM_S else CALM_GAP_S

    def feed(self, frame: Frame) -> None:
        """Take the next frame. One that comes under 27 ms after the last is ignored.

        If the frames' clock is set back, their times go on from where they were.

        Raises
        ------
        LipModelError
            With the code ``over_limit``, once the recording is too long.
        """
        if (time := self._clock.steadied(frame.time)) != frame.time:
            frame = replace(frame, time=time)
        if self._times and time - self._times[-1] < LEAST_GAP_S:
            return
        if len(self._times) >= MOST_FRAMES or time > MOST_TRACK_SECONDS:
            raise OverLimit("The recording is over the length limit.")
        for follower in self._followers:
            follower.feed(frame, self._places(but=follower))
        self._look_around(frame)
        self._times.append(time)

    def finish(self) -> Recording:
        """The recording so far, of the face that speaks. More frames may be fed afterwards.

        Raises
        ------
        LipModelError
            With the code ``no_face``, ``face_too_small`` or ``face_turned_away``.
        """
        return speaking.of_the_speaker(self._recordings())

    def speakers(self) -> list[Speaker]:
        """Each face so far, from left to right, and when it spoke. Raises as `finish` does."""
        return sorted(speaking.speakers(self._recordings()), key=lambda speaker: speaker.x)

    def _recordings(self, first: int = 0, start: float = 0.0) -> list[Recording]:
        """Each usable face's, from frame `first` on and timed from `start`. Never empty."""
        recordings, faults = [], []
        for follower in self._followers:
            try:
                if track := follower.track(first, start):
                    recordings.append(Recording(track, self.speaker))
            except LipModelError as fault:
                faults.append(fault)
        if not recordings:
            raise faults[0] if faults else NoFace
        return recordings

    def _places(self, but: Follower | None = None) -> list[Box]:
        return [f.tracker.box for f in self._followers if f is not but and f.tracker.box]

    def _look_around(self, frame: Frame) -> None:
        """Follow any new face. While one is lost, its own follower is searching already."""
        room = MOST_FACES - len(self._followers)
        is_due = frame.time - self._looked_around >= LOOK_AROUND_S
        if is_due and room and all(follower.rows[-1].seen for follower in self._followers):
            self._looked_around = frame.time
            for tracker, _ in tracking.other_faces(frame, self._places())[:room]:
                follower = Follower(tracker, self._times)
                follower.feed(frame, self._places())
                self._followers.append(follower)


def analyse(
    source: video.Source, speaker: str | None = None, progress: video.Progress | None = None
) -> Recording:
    """Track the lips in a video file. Of several faces, it takes the one that speaks.

    A video that is sideways or upside down is turned first, as `turns` says.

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
    return _fed(Analyser(speaker), source, progress).finish()


def speakers(source: video.Source, progress: video.Progress | None = None) -> list[Speaker]:
    """Find each face in a video file, and when it speaks (Siatras et al.).

    Parameters
    ----------
    source, progress
        As for `analyse`.

    Returns
    -------
    list of Speaker
        At most four, from left to right.

    Raises
    ------
    LipModelError
        As `analyse` does.

    Examples
    --------
    >>> left, right = lipmodel.speakers("two-people.mp4")
    >>> left.speech
    [Span(start=0.48, end=2.2)]
    """
    return _fed(Analyser(), source, progress).speakers()


def _fed(analyser: Analyser, source: video.Source, progress: video.Progress | None) -> Analyser:
    with closing(video.frames(source, progress, spacing=analyser.spacing)) as frames:
        first = next(frames)
        if upright.is_plainly_upright(first):
            for frame in chain([first], frames):
                analyser.feed(frame)
            return analyser
    turns = upright.turns(source)
    for frame in video.frames(source, progress, spacing=analyser.spacing, turns=turns):
        analyser.feed(frame)
    return analyser


def warm_up() -> None:
    """Load the tracker and the models now, so that the first recording does not wait for them."""
    tracking.warm_up()
    for name in ("segmenter", "encoder", "judge", "imagination"):
        models.load(name)
