"""The speech in a recording, as the listener takes it."""

import io
import zipfile
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from lipmodel import models
from lipmodel.arrays import Array, resample, runs, unit
from lipmodel.errors import BadRequest, BadTrack, NoSound, OverLimit
from lipmodel.recording import Span
from lipmodel.video.decoding import Source
from lipmodel.voice import encoder, sound, spectrum
from lipmodel.voice.finding import MUTED_DB, NOISY_DB, Finding
from lipmodel.voice.sound import SAMPLE_RATE

FORMAT = 1
MOST_SECONDS = 60  # of one take
FRAME_S = spectrum.HOP / SAMPLE_RATE
# Guesses, unless marked.
ROOM_PERCENTILE = 15
ABOVE_ROOM_DB, BELOW_VOICE_DB = 7.0, 40.0  # sound between these limits may be speech
LOUD_SHARE, LOUD_DB = 0.7, 18.0  # it is speech if it comes this near to the loudest
PAUSE_S = 0.2  # a closure within a word is shorter
SOUND_STEPS = 7  # of the encoder, around the step at which it names a sound
MARGIN_S = 0.14  # kept either side of the speech
LEAST_CLEARNESS_DB = 13.0  # tuned: scripts/bench listener
_LOWEST_BIN = 3  # 120 Hz: below it are hum and knocks


class Speech:
    """The sound of one take. It is encoded on first use and keeps the result, so hold on to it.

    Parameters
    ----------
    samples : ndarray of float32, shape (samples,)
        Mono, at `voice.SAMPLE_RATE`, with some of the room's quiet if there is any.
    start : float
        The time of the first sample in its recording, in seconds.
    """

    def __init__(self, samples: Array, start: float = 0.0) -> None:
        self.samples, self.start = np.asarray(samples, np.float32), start

    def cut(self, start: float, end: float) -> "Speech":
        """The sound between two times of its recording, as far as there is any."""
        if not start < end:
            raise BadRequest(f"There is no sound from {start:g} s to {end:g} s.")
        times = np.clip(np.array([start, end]) - self.start, 0, len(self.samples) / SAMPLE_RATE)
        first, last = np.round(times * SAMPLE_RATE).astype(int)
        return Speech(self.samples[first:last].copy(), self.start + first / SAMPLE_RATE)

    @cached_property
    def loudness(self) -> Array:
        """In dB below full scale, every FRAME_S seconds."""
        if len(self.samples) > MOST_SECONDS * SAMPLE_RATE:
            raise OverLimit(f"Sound is judged {MOST_SECONDS} seconds at a time. Cut it first.")
        power = spectrum.power(self.samples)[:, _LOWEST_BIN:].sum(axis=1) / spectrum.FULL_SCALE
        return np.asarray(10 * np.log10(ndimage.uniform_filter1d(power, 3).clip(1e-12)))

    @cached_property
    def _levels(self) -> tuple[float, float]:
        """The room's level and the voice's. A noise gate's silence is not the room."""
        voice = float(ndimage.uniform_filter1d(self.loudness, 6).max())
        return max(float(np.percentile(self.loudness, ROOM_PERCENTILE)), voice - 70), voice

    @property
    def clearness(self) -> float:
        """How far the voice is above the room, in dB."""
        room, voice = self._levels
        return voice - room

    @cached_property
    def flaw(self) -> Finding | None:
        """Why it cannot be judged: ``muted``, ``silent`` or ``too_noisy``. None if it can."""
        room, voice = self._levels
        if voice < MUTED_DB:
            return Finding.MUTED
        if self.clearness >= LEAST_CLEARNESS_DB:
            return None
        is_steady = self.clearness < ABOVE_ROOM_DB
        return Finding.SILENT if is_steady and room < NOISY_DB else Finding.TOO_NOISY

    @cached_property
    def span(self) -> Span:
        """From a little before the speech to a little after it, in seconds of the recording."""
        room, voice = self._levels
        sounding = self.loudness >= max(room + ABOVE_ROOM_DB, voice - BELOW_VOICE_DB)
        loud = self.loudness >= max(room + LOUD_SHARE * (voice - room), voice - LOUD_DB)
        found = [
            run
            for run in runs(sounding, bridge=round(PAUSE_S / FRAME_S))
            if loud[slice(*run)].any()
        ]
        first, last = (found[0][0], found[-1][1]) if found else (0, len(loud))
        end = min(last * FRAME_S + MARGIN_S, len(self.samples) / SAMPLE_RATE)
        return Span(self.start + max(first * FRAME_S - MARGIN_S, 0), self.start + end)

    @cached_property
    def encoding(self) -> encoder.Encoding:
        """Of the `span`."""
        return encoder.encode(self.spectrum(), encoder.shipped())

    def spectrum(self) -> Array:
        """The encoder's input for the `span`, shape (frames, bands)."""
        times = np.array([self.span.start, self.span.end]) - self.start
        first, last = np.round(times * SAMPLE_RATE).astype(int)
        return spectrum.log_mel(spectrum.power(self.samples[first:last]))

    @cached_property
    def features(self) -> Array:
        """Unit vectors of the steps that are loud or near a sound. Pauses are left out."""
        beliefs, (room, voice) = self.encoding.beliefs, self._levels
        times = self.span.start - self.start + np.arange(len(beliefs)) * encoder.STEP_S
        loudness = np.interp(times, np.arange(len(self.loudness)) * FRAME_S, self.loudness)
        kept = loudness > max(voice - LOUD_DB, room + ABOVE_ROOM_DB)
        kept |= ndimage.maximum_filter1d(beliefs.argmax(axis=1) > 0, SOUND_STEPS)
        return unit(self.encoding.features[kept if kept.any() else ~kept])

    @cached_property
    def outline(self) -> Array:
        """A short unit vector whose products find the likely rivals in a large lesson."""
        return unit(resample(self.features, 36).reshape(6, 6, -1).mean(axis=1).ravel())

    def to_bytes(self) -> bytes:
        """The take and its encoding, to store. They hold the sound itself: treat them as such."""
        file = io.BytesIO()
        np.savez(
            file,
            format=FORMAT,
            start=self.start,
            samples=self.samples.astype(np.float16),
            model=models.MODEL_VERSION,
            beliefs=self.encoding.beliefs.astype(np.float16),
            features=self.encoding.features.astype(np.float16),
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The take that `to_bytes` stored. It is encoded again if the models have changed."""
        try:
            with np.load(io.BytesIO(data)) as stored:
                if stored["format"] != FORMAT:
                    raise ValueError("another format")
                speech = cls(stored["samples"], float(stored["start"]))
                if stored["model"] == models.MODEL_VERSION:
                    parts = (stored[name].astype(np.float32) for name in ("beliefs", "features"))
                    speech.encoding = encoder.Encoding(*parts)
        except (EOFError, KeyError, OSError, TypeError, ValueError, zipfile.BadZipFile) as error:
            raise BadTrack("These bytes are not stored speech.") from error
        return speech


def hear(source: Source) -> Speech:
    """Read the speech in a sound or video file.

    Parameters
    ----------
    source : path or binary file

    Returns
    -------
    Speech
        All of the file's sound. Its `cut` gives one take of several.

    Raises
    ------
    LipModelError
        With the code ``no_sound``, or that of a file that cannot be read.

    Examples
    --------
    >>> said = lipmodel.hear("take.webm")
    """
    samples = sound.read(source)
    if samples is None:
        raise NoSound
    return Speech(samples)
