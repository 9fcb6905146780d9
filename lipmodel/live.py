"""A take from a live camera: it starts when resting lips move, and ends when they rest again."""

import os
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction

import av
import numpy as np

from lipmodel import video
from lipmodel.analysis import Analyser
from lipmodel.arrays import Array
from lipmodel.errors import LipModelError, NoFace, NoLipMovement
from lipmodel.face import pose
from lipmodel.features import dynamics
from lipmodel.recording import Recording
from lipmodel.speech.segmentation import LONGEST_HOLD_S
from lipmodel.track import Track

# These are guesses. Lips are measured by their opening and width, in face sizes.
STILL_RANGE = 0.02  # lips that do not move stay within this range
LONGEST_GAP_S = 0.22  # between frames; a syllable could hide in a longer one
ONSET = 0.028  # a take starts when the lips are this far from their rest
NEAR_REST = 0.045  # lips this near to their rest have returned to it
SETTLE_S = 0.32  # of rest before a take, so that it never starts in the middle of a word
RESTLESS_S = 2.5  # lips that have not settled by now are taken as they are
LEAD_S = 0.7  # of the wait before the onset is kept in the recording
WORD_REST_S, PHRASE_REST_S = 0.44, 1.1  # of rest, which ends a take
CONFIRMING_S = 0.12  # the last part of that rest is not recorded, so the judge can start early
PATIENCE_S = 8.0  # for the lips to start
FACELESS_S = 3.0  # with no face, which ends a take
LONGEST_WORD_S, LONGEST_PHRASE_S = 6.0, 12.0


class Phase(StrEnum):
    WAITING = "waiting"
    SPEAKING = "speaking"
    ENDED = "ended"


class LiveTake(Analyser):
    """Feed it frames, timed from about 0, until `phase` is ENDED; then call `finish`.

    The wait before the lips move gives the noise estimate, and all but its end is left out of the
    recording. Every take ends within PATIENCE_S and the longest phrase, which bounds its memory.

    The recording is complete a moment before the take ends: see `is_closing`.
    """

    def __init__(self, speaker: str | None = None, *, phrase: bool = False) -> None:
        super().__init__(speaker)
        self.phase = Phase.WAITING
        self._rest_s = PHRASE_REST_S if phrase else WORD_REST_S
        self._longest_s = LONGEST_PHRASE_S if phrase else LONGEST_WORD_S
        self._recent: deque[tuple[float, Array]] = deque()
        self._rest: Array | None = None
        self._onset: float | None = None
        self._face_seen = 0.0
        self._closed: float | None = None  # when the lips seemed to have finished
        self._recording: Recording | None = None  # up to then, if it holds an utterance

    @property
    def origin(self) -> float:
        """The time of the frame that the recording starts with."""
        return self._rows[self._first_row()].time if self._rows else 0.0

    @property
    def end(self) -> float:
        """The time of the frame that the recording stops with."""
        if self._closed is not None and self.is_closing:
            return self._closed
        return self._rows[-1].time if self._rows else 0.0

    @property
    def is_closing(self) -> bool:
        """Whether `finish` already gives the whole take, unless the lips move again."""
        return self._recording is not None

    @property
    def is_ready(self) -> bool:
        """Whether the lips have rested, so that a word begun now would be the take."""
        return self._rest is not None

    def feed(self, frame: video.Frame) -> None:
        if self.phase is Phase.ENDED:
            return
        count = len(self._rows)
        super().feed(frame)
        if len(self._rows) == count:
            return
        row = self._rows[-1]
        if row.seen:
            self._face_seen = row.time
        self._note(row.time, row.points)
        if row.time - self._face_seen > FACELESS_S:
            self.phase = Phase.ENDED
        elif self._onset is None:
            self._wait(row.time)
        else:
            self._listen(row.time, self._onset)

    def finish(self) -> Recording:
        """The take alone. Raises what `Analyser.finish` does, or NoLipMovement."""
        if self._recording is not None:
            return self._recording
        track = super().finish().track
        if self._onset is None and self.phase is Phase.ENDED:
            raise NoLipMovement if track.seen[-1] else NoFace
        return Recording(_from_row(track, self._first_row()), self.speaker)

    def _first_row(self) -> int:
        """The last tracked frame that is a full lead before the onset."""
        start = (self._onset or 0.0) - LEAD_S
        tracked = [i for i, row in enumerate(self._rows) if row.points is not None]
        early = [i for i in tracked if self._rows[i].time <= start]
        if early and start - self._rows[early[-1]].time < 1:
            return early[-1]
        return next((i for i in tracked if self._rows[i].time > start), 0)

    def _note(self, time: float, points: Array | None) -> None:
        """Record the lips' opening and width. An untracked frame repeats the last ones."""
        if points is not None:
            shape = pose.frontal(points)
            self._recent.append((time, np.array([dynamics.opening(shape), dynamics.width(shape)])))
        elif self._recent:
            self._recent.append((time, self._recent[-1][1]))
        while len(self._recent) > 1 and self._recent[1][0] <= time - LONGEST_HOLD_S:
            self._recent.popleft()

    def _still_for(self, seconds: float) -> bool:
        """Whether the lips have been still for so long. A gap in the frames is not stillness."""
        times = np.array([time for time, _ in self._recent])
        first = int(np.searchsorted(times, times[-1] - seconds + 1e-3, "right")) - 1
        if first < 0 or np.diff(times[first:]).max() > LONGEST_GAP_S:
            return False
        lips = [lips for _, lips in self._recent][first:]
        return bool(np.ptp(lips, axis=0).max() < STILL_RANGE)

    def _wait(self, time: float) -> None:
        if self._recent:
            lips = self._recent[-1][1]
            if self._rest is not None and np.abs(lips - self._rest).max() > ONSET:
                self.phase, self._onset = Phase.SPEAKING, time
                return
            if self._still_for(SETTLE_S):
                self._rest = np.median([lips for _, lips in list(self._recent)[-8:]], axis=0)
            elif self._rest is None and time > RESTLESS_S:
                self._rest = lips
        if time > PATIENCE_S:
            self.phase = Phase.ENDED

    def _listen(self, time: float, onset: float) -> None:
        lips = self._recent[-1][1]
        assert self._rest is not None
        opened, widened = lips - self._rest
        at_rest = opened < NEAR_REST and abs(widened) < NEAR_REST
        needed = self._rest_s if at_rest else LONGEST_HOLD_S
        if self._closed is not None and not self._still_for(time - self._closed):
            self._closed = self._recording = None
        if time - onset > self._longest_s:
            self.phase = Phase.ENDED
        elif self._still_for(needed):
            self._end_if_spoken()
        elif self._closed is None and self._still_for(needed - CONFIRMING_S):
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
            self.phase, self._onset, self._rest = Phase.WAITING, None, self._recent[-1][1]


def _from_row(track: Track, first: int) -> Track:
    kept = track.tracked >= first
    return replace(
        track,
        times=track.times[first:] - track.times[first],
        seen=track.seen[first:],
        dark=track.dark[first:],
        turnover=track.turnover[first:],
        tracked=track.tracked[kept] - first,
        points=track.points[kept],
        looks=track.looks[kept],
    )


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
