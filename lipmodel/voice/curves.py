"""Loudness, voicing and pitch over time. The only importer of the pitch tracker."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from lipmodel.arrays import Array, runs
from lipmodel.voice.sound import SAMPLE_RATE

STEP_S = 0.016  # SwiftF0's own step
LOWEST_HZ, HIGHEST_HZ = 60.0, 800.0  # guesses at a man's low voice and a small child's high one
# These four were tuned on GRID's training speakers: scripts/bench voice --training.
CONFIDENCE = 0.5  # SwiftF0's, from which a step is voiced
ABOVE_ROOM_DB = 4.0  # a hum has a pitch too, but it never rises above the room's own level
ROOM_PERCENTILE = 10
SHORTEST_RUN = 3  # voiced steps in a row

SILENCE_DB = -100.0
LEAST_RANGE = 8.0  # semitones, so that a flat voice is not drawn as a lively one; a guess
_MOST_GAIN = 30.0


@dataclass(frozen=True, eq=False)
class Curves:
    """A value every STEP_S seconds from 0.

    `loudness` is in dB below full scale. `pitch` is in Hz, and 0 where there is no voice.
    """

    loudness: Array
    pitch: Array

    @property
    def times(self) -> Array:
        return np.arange(len(self.pitch)) * STEP_S

    @property
    def voiced(self) -> Array:
        return self.pitch > 0

    @property
    def room(self) -> float:
        """The level of the quiet moments, in dB."""
        return float(np.percentile(self.loudness, ROOM_PERCENTILE))

    def to_json(self) -> dict[str, Any]:
        """Whole dB and Hz. No word can be heard from these."""
        loudness, pitch = (np.round(v).astype(int).tolist() for v in (self.loudness, self.pitch))
        return {"version": 1, "loudness": loudness, "pitch": pitch}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(np.array(stored["loudness"], float), np.array(stored["pitch"], float))


@dataclass(frozen=True)
class PitchRange:
    """Where one speaker's voice lies: its middle in Hz, and its width in semitones."""

    middle: float
    width: float

    @classmethod
    def of(cls, recordings: Iterable[Curves]) -> Self | None:
        """None if there is no voice in any of the speaker's `recordings`."""
        pitch = np.concatenate([[], *(curves.pitch[curves.voiced] for curves in recordings)])
        if not len(pitch):
            return None
        low, high = np.percentile(pitch, [5, 95])
        return cls(float(np.sqrt(low * high)), max(float(12 * np.log2(high / low)), LEAST_RANGE))

    def place(self, pitch: Array) -> Array:
        """0 at the bottom of the range and 1 at its top; NaN where there is no voice."""
        semitones = 12 * np.log2(np.where(pitch > 0, pitch, np.nan) / self.middle)
        return np.asarray(0.5 + semitones / self.width)


def measure(samples: Array) -> Curves:
    """Measure loudness, voicing and pitch, by SwiftF0.

    Parameters
    ----------
    samples : ndarray of float32, shape (samples,)
        Sound at SAMPLE_RATE, as `read` gives.

    Returns
    -------
    Curves
        `times` in seconds, `loudness` in dBFS, `pitch` in Hz and `voiced`, a value every 16 ms.
    """
    if not len(samples):
        return Curves(np.array([SILENCE_DB]), np.zeros(1))
    samples = samples - samples.mean()
    # The tracker takes a very quiet microphone for a silent one.
    gain = 0.5 / max(float(samples.max()), -float(samples.min()), 0.5 / _MOST_GAIN)
    samples *= gain
    found = _tracker().detect(samples, SAMPLE_RATE, LOWEST_HZ, HIGHEST_HZ)
    loudness = np.maximum(found.loudness_db - 20 * np.log10(gain), SILENCE_DB)
    curves = Curves(loudness, np.zeros(len(loudness)))
    voiced = (found.confidence >= CONFIDENCE) & (loudness >= curves.room + ABOVE_ROOM_DB)
    for start, stop in runs(voiced):
        if stop - start >= SHORTEST_RUN:
            curves.pitch[start:stop] = found.pitch_hz[start:stop]
    return curves


def warm_up() -> None:
    measure(np.zeros(SAMPLE_RATE // 4, np.float32))


@cache
def _tracker() -> Any:
    # Newer ONNX Runtimes than the pinned one report to Microsoft unless this is set as they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    import swift_f0

    onnxruntime.disable_telemetry_events()
    return swift_f0.SwiftF0(threads=1, spin=False)
