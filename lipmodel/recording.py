"""What was found in one video, and the utterances that are cut from it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lipmodel import models
from lipmodel.arrays import RATE, Array, interpolate, runs
from lipmodel.errors import BadRequest, FaceTooSmall, FaceTurnedAway, NoFace, NoLipMovement
from lipmodel.face import pose
from lipmodel.features import patterns
from lipmodel.features.motion import Motion
from lipmodel.flaws import CLEAR_MATCH, Flaws
from lipmodel.speech import intensity, segmentation
from lipmodel.track import Track

# These are guesses.
MARGIN_S = 0.2  # of rest around an utterance, which shows the face's own look
CONTEXT_S = 1.5  # of the same sentence either side of a word


@dataclass(frozen=True)
class Span:
    """A stretch of a recording, in seconds from its first frame."""

    start: float
    end: float


class Recording:
    """One video's lip track, and the speech in it. `analyse` and `from_bytes` make one.

    Attributes
    ----------
    speaker : str or None
    duration : float
        In seconds. All times are seconds from the first frame.
    speech : list of Span
        Where the intensity detector saw the mouth move (Siatras et al.).
    utterances : list of Utterance
        Each word or phrase that the segmenter found (after Mazuera and Tian).
    sound_times : list of Span
        When each of the word's `sounds` is made, if `imagine` made the track. Else empty.
    """

    _utterances: "list[Utterance] | None" = None

    def __init__(self, track: Track, speaker: str | None = None) -> None:
        if track.seen.sum() < min(3, len(track.seen)):
            raise NoFace
        if np.median(pose.size(track.points)) < pose.LEAST_SIZE:
            raise FaceTooSmall
        if np.median(pose.turn_degrees(track.points)) > pose.MOST_TURN:
            raise FaceTurnedAway
        self.track, self.speaker = track, speaker

    @classmethod
    def from_bytes(cls, data: bytes, speaker: str | None = None) -> "Recording":
        """Read what `to_bytes` stored. Its utterances are found again by today's models.

        Raises
        ------
        LipModelError
            With the code ``bad_track``, if the data is damaged or from a newer release.
        """
        return cls(Track.from_bytes(data), speaker)

    def to_bytes(self) -> bytes:
        """The lip track, to store. It holds no picture, no sound and no `speaker`."""
        return self.track.to_bytes()

    @cached_property
    def duration(self) -> float:
        times = self.track.times
        return float(times[-1] + (np.diff(times).min() if len(times) > 1 else 1 / RATE))

    @cached_property
    def motion(self) -> Motion:
        return Motion.of(self.track)

    @cached_property
    def flaws(self) -> Flaws:
        return Flaws(self.track, self.motion)

    @cached_property
    def dark(self) -> Array:
        """The share of dark pixels in the mouth region at each step of `motion`."""
        seen, at = self.track.seen, np.arange(len(self.motion)) / RATE
        return interpolate(self.track.dark[seen], self.track.times[seen], at)

    @cached_property
    def speech(self) -> list[Span]:
        """Where the intensity detector saw the mouth move."""
        flags = intensity.speaking(self.dark, self.motion.turnover)
        return [Span(*self._seconds(run)) for run in runs(flags, bridge=4)]

    @property
    def is_imagined(self) -> bool:
        """Whether `imagine` made the track, and no camera."""
        return bool(self.track.sound_times.size)

    @property
    def sound_times(self) -> list[Span]:
        return [Span(*times) for times in self.track.sound_times.tolist()]

    @property
    def utterances(self) -> list["Utterance"]:
        """Each word or phrase that the segmenter found."""
        if self._utterances is None:
            self.segment_by(models.load("segmenter"))
        return list(self._utterances or [])

    def segment_by(self, segmenter: models.Weights) -> None:
        """Find the utterances with a segmenter other than the shipped one."""
        found = segmentation.utterances(self.motion, segmenter)
        self._utterances = [Utterance(*self._seconds(run), self) for run in found]

    def cut(self, start: float | None = None, end: float | None = None) -> "Utterance":
        """Take one utterance out of the recording.

        Parameters
        ----------
        start, end : float, optional
            In seconds. By default, the start of the first utterance and the end of the last. With
            no utterance, where one may have been hidden, as by a hand: it then has a `flaw`.

        Returns
        -------
        Utterance

        Raises
        ------
        LipModelError
            With the code ``no_lip_movement`` if a time is left out and there is no utterance, or
            ``bad_request`` if nothing lies between the times.

        Examples
        --------
        >>> whole, part = recording.cut(), recording.cut(0.4, 1.1)
        """
        if start is None or end is None:
            spans = [(said.start, said.end) for said in self.utterances] or self.flaws.hidden
            if not spans:
                raise NoLipMovement
            start = float(spans[0][0]) if start is None else start
            end = float(spans[-1][1]) if end is None else end
        if not (math.isfinite(start + end) and max(start, 0) < min(end, self.duration)):
            raise BadRequest(
                f"There is nothing from {start:g} s to {end:g} s "
                f"in a recording of {self.duration:.2f} s."
            )
        return Utterance(max(start, 0.0), min(end, self.duration), self)

    def _seconds(self, run: tuple[int, int]) -> tuple[float, float]:
        return run[0] / RATE, min(run[1] / RATE, self.duration)


@dataclass(frozen=True)
class Utterance(Span):
    """A word or phrase of a recording.

    It computes its features on first use and keeps them, so reuse a reference's utterances.

    Attributes
    ----------
    start, end : float
        In seconds of the recording.
    recording : Recording
    is_part : bool
        Whether the judge took it out of a longer attempt, whose rest is to be ignored.
    is_imagined : bool
        Whether `imagine` made it, and no camera.
    speaker : str or None
    flaw : str or None
        ``two_speakers``, ``face_lost``, ``mouth_covered``, ``camera_froze``, ``low_frame_rate``,
        ``face_small`` or ``face_turned``, if the video is too poor for a firm verdict.
    drawback : str or None
        ``poor_light``, ``head_moving`` or ``face_turned``, if it is good enough only for a clear
        match.
    """

    recording: Recording
    is_part: bool = False

    @property
    def speaker(self) -> str | None:
        return self.recording.speaker

    @property
    def is_imagined(self) -> bool:
        return self.recording.is_imagined

    @property
    def is_followed(self) -> bool:
        """Whether it is a part of an attempt, and more movement comes after it."""
        return self.is_part and any(u.end > self.end + MARGIN_S for u in self.recording.utterances)

    @cached_property
    def motion(self) -> Motion:
        """The mouth from `start` to `end`."""
        count = max(round((self.end - self.start) * RATE), 2)
        return self.recording.motion.at(self.start * RATE + np.arange(count))

    @cached_property
    def pattern(self) -> patterns.Pattern:
        return self.pattern_by(models.load("encoder"))

    def pattern_by(self, encoder: models.Weights) -> patterns.Pattern:
        """The pattern by a given encoder. Its `places` are steps of the recording."""
        sentences = [] if self.is_part else self.recording.utterances
        touched = [u for u in sentences if u.start < self.end and u.end > self.start]
        start = max(min(u.start for u in [self, *touched]), self.start - CONTEXT_S) - MARGIN_S
        end = min(max(u.end for u in [self, *touched]), self.end + CONTEXT_S) + MARGIN_S
        first = max(round(start * RATE), 0)
        last = max(min(round(end * RATE), len(self.recording.motion) - 1), first + 3)
        around = self.recording.motion.at(np.arange(first, last + 1))
        found = patterns.pattern(
            around, self.start * RATE - first, self.end * RATE - first, encoder
        )
        return replace(found, places=found.places + first)

    @cached_property
    def flaw(self) -> str | None:
        """Why the video is too poor for a firm verdict, or None if it is good enough."""
        return self.recording.flaws.flaw(self.start, self.end)

    @cached_property
    def drawback(self) -> str | None:
        """What makes the video harder to judge, or None."""
        return self.recording.flaws.drawback(self.start, self.end)

    def doubt(self, probability: float) -> str | None:
        """Its flaw, or its drawback unless `probability` is that of a clear match."""
        return self.flaw or (self.drawback if probability < CLEAR_MATCH else None)
