"""A take from a live camera: it starts when resting lips move, and ends when they rest again."""

import os
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from fractions import Fraction

import av
import numpy as np

from lipmodel import flaws, speaking, video
from lipmodel.analysis import Analyser
from lipmodel.arrays import Array
from lipmodel.errors import LipModelError, NoFace, NoLipMovement
from lipmodel.face import pose
from lipmodel.features import dynamics
from lipmodel.following import Row
from lipmodel.recording import Recording
from lipmodel.speech.segmentation import LONGEST_HOLD_S

# These are guesses. Lips are measured by their opening and width, in face sizes.
STILL_RANGE = 0.02  # lips that do not move stay within this range
ONSET = 0.028  # a take starts when the lips are this far from their rest
NEAR_REST = 0.045  # lips this near to their rest have returned to it
SETTLE_S = 0.32  # of rest before a take, so that it never starts in the middle of a word
RESTLESS_S = 2.5  # lips that have not settled by now are taken as they are
LEAD_S = 0.7  # of the wait before the onset is kept in the recording
WORD_REST_S, PHRASE_REST_S = 0.44, 1.1  # of rest, which ends a take
CONFIRMING_S = 0.12  # the last part of that rest is not recorded, so the judge can start early
PATIENCE_S = 8.0  # for the lips to start
FACELESS_S = 3.0  # with no face, which ends a take
THAW_S = 2.0  # that a picture which stopped dead is given to move again
LONGEST_WORD_S, LONGEST_PHRASE_S = 6.0, 12.0


class Phase(StrEnum):
    WAITING = "waiting"
    SPEAKING = "speaking"
    ENDED = "ended"


class _Lips:
    """One face's latest opening and width, and where they rest."""

    def __init__(self) -> None:
        self.rest: Array | None = None
        self.has_moved = False  # from that rest
        self.is_seen = False
        self._recent: deque[tuple[float, Array]] = deque()
        self._turnover = 0.0
        self._stopped_dead = False

    def note(self, row: Row) -> None:
        """An untracked frame repeats the last lips. A frame with no face leaves a gap."""
        self.is_seen = row.seen
        if not row.seen:
            return
        if row.points is not None:
            shape = pose.frontal(row.points)
            lips = np.array([dynamics.opening(shape), dynamics.width(shape)])
        else:
            lips = self._recent[-1][1]
        self._recent.append((row.time, lips))
        while len(self._recent) > 1 and self._recent[1][0] <= row.time - THAW_S:
            self._recent.popleft()
        was_moving = self._stopped_dead or self._turnover > flaws.ABRUPT
        self._stopped_dead = was_moving and row.turnover < flaws.FROZEN
        self._turnover = row.turnover
        if self.has_moved:
            return
        if self.rest is not None and np.abs(lips - self.rest).max() > ONSET:
            self.has_moved = True
        elif self.still_for(SETTLE_S):
            settled = [lips for time, lips in self._recent if time > row.time - SETTLE_S]
            self.rest = np.median(settled[-8:], axis=0)
        elif self.rest is None and row.time > RESTLESS_S:
            self.rest = lips

    def start_again(self) -> None:
        if self.has_moved:
            self.has_moved, self.rest = False, self._recent[-1][1]

    def pause_needed(self, rest_s: float) -> float:
        """How long the lips must be still for the speech to be over."""
        assert self.rest is not None
        if self._stopped_dead:
            return THAW_S
        opened, widened = self._recent[-1][1] - self.rest
        return rest_s if opened < NEAR_REST and abs(widened) < NEAR_REST else LONGEST_HOLD_S

    def still_for(self, seconds: float) -> bool:
        """Whether the lips have been seen still for so long. A gap is not stillness."""
        times = np.array([time for time, _ in self._recent])
        first = int(np.searchsorted(times, times[-1] - seconds + 1e-3, "right")) - 1
        if not self.is_seen or first < 0 or np.diff(times[first:]).max() > flaws.LONGEST_GAP_S:
            return False
        lips = [lips for _, lips in self._recent][first:]
        return bool(np.ptp(lips, axis=0).max() < STILL_RANGE)


class LiveTake(Analyser):
    """Feed it frames, timed from about 0, until `phase` is ENDED; then call `finish`.

    The wait before the lips move gives the noise estimate, and all but its end is left out of the
    recording. Every take ends within PATIENCE_S and the longest phrase, which bounds its memory.
    Among several faces, any starts the take, and it ends when all that moved are at rest.

    The recording is complete a moment before the take ends: see `is_closing`.
    """

    def __init__(self, speaker: str | None = None, *, phrase: bool = False) -> None:
        super().__init__(speaker)
        self.phase = Phase.WAITING
        self._rest_s = PHRASE_REST_S if phrase else WORD_REST_S
        self._longest_s = LONGEST_PHRASE_S if phrase else LONGEST_WORD_S
        self._lips: list[_Lips] = []  # one for each follower
        self._onset: float | None = None
        self._face_seen = 0.0
        self._closed: float | None = None  # when the lips seemed to have finished
        self._recording: Recording | None = None  # up to then, if it holds an utterance

    @property
    def origin(self) -> float:
        """The time of the frame that the recording starts with."""
        return self._times[self._first_row()] if self._times else 0.0

    @property
    def end(self) -> float:
        """The time of the frame that the recording stops with."""
        if self._closed is not None and self.is_closing:
            return self._closed
        return self._times[-1] if self._times else 0.0

    @property
    def is_closing(self) -> bool:
        """Whether `finish` already gives the whole take, unless the lips move again."""
        return self._recording is not None

    @property
    def is_ready(self) -> bool:
        """Whether the lips have rested, so that a word begun now would be the take."""
        resting = [lips.rest is not None for lips in self._lips if lips.is_seen]
        return bool(resting) and all(resting)

    def feed(self, frame: video.Frame) -> None:
        if self.phase is Phase.ENDED:
            return
        count = len(self._times)
        super().feed(frame)
        if len(self._times) == count:
            return
        time = self._times[-1]
        self._lips += [_Lips() for _ in self._followers[len(self._lips) :]]
        for lips, follower in zip(self._lips, self._followers, strict=True):
            lips.note(follower.rows[-1])
        moved = [lips for lips in self._lips if lips.has_moved]
        if any(lips.is_seen for lips in moved or self._lips):
            self._face_seen = time
        if time - self._face_seen > FACELESS_S:
            self.phase = Phase.ENDED
        elif self._onset is not None:
            self._listen(time, self._onset, moved)
        elif moved:
            self.phase, self._onset = Phase.SPEAKING, time
        elif time > PATIENCE_S:
            self.phase = Phase.ENDED

    def finish(self) -> Recording:
        """The take alone. Raises what `Analyser.finish` does, or NoLipMovement."""
        if self._recording is not None:
            return self._recording
        recording = speaking.of_the_speaker(self._recordings(self._first_row(), self.origin))
        if self._onset is None and self.phase is Phase.ENDED and not recording.flaws.hidden:
            raise NoLipMovement if recording.track.seen[-1] else NoFace
        return recording

    def _first_row(self) -> int:
        """The last frame with a tracked face that is a full lead before the onset."""
        start = (self._onset or 0.0) - LEAD_S
        faces = zip(*(follower.rows for follower in self._followers), strict=True)
        tracked = [i for i, rows in enumerate(faces) if any(r.points is not None for r in rows)]
        early = [i for i in tracked if self._times[i] <= start]
        return early[-1] if early else next(iter(tracked), 0)

    def _listen(self, time: float, onset: float, moved: list[_Lips]) -> None:
        def rested(less: float) -> bool:
            return all(lips.still_for(lips.pause_needed(self._rest_s) - less) for lips in moved)

        closed = self._closed
        if closed is not None and not all(lips.still_for(time - closed) for lips in moved):
            self._closed = self._recording = None
        if time - onset > self._longest_s:
            self.phase = Phase.ENDED
        elif rested(0):
            self._end_if_spoken()
        elif self._closed is None and rested(CONFIRMING_S):
            self._close(time)

    def _close(self, time: float) -> None:
        self._closed = time
        with suppress(LipModelError):  # the take's end will say why
            recording = self.finish()
            self._recording = recording if recording.utterances else None

    def _end_if_spoken(self) -> None:
        """End the take if the segmenter finds an utterance in it. After a twitch, wait again."""
        if self._recording is None:
            self._closed = None
        try:
            recording = self.finish()
        except LipModelError:
            self.phase = Phase.ENDED
            return
        if recording.utterances:
            self.phase, self._recording = Phase.ENDED, recording
        else:
            self.phase, self._onset = Phase.WAITING, None
            for lips in self._lips:
                lips.start_again()


def write_pictures(pictures: Sequence[tuple[float, bytes]], target: str | os.PathLike[str]) -> None:
    """Put timed JPEG pictures in a video file as they are. Nothing is encoded, so it is quick."""
    first = video.decode_picture(pictures[0][1], 0).picture
    tick = Fraction(1, 1000)
    with av.open(os.fspath(target), "w", "matroska") as output:
        stream = output.add_stream("mjpeg", 25)
        stream.width, stream.height, stream.pix_fmt = first.width, first.height, "yuvj420p"
        stream.time_base = tick
        for time, jpeg in pictures:
            packet = av.Packet(jpeg)
            packet.stream, packet.time_base, packet.is_keyframe = stream, tick, True
            packet.pts = packet.dts = round((time - pictures[0][0]) / tick)
            output.mux(packet)
