"""A saying as someone else might give it: another voice and pace, room and microphone.

Every range here is a guess at what classrooms hold.
"""

from collections.abc import Sequence

import numpy as np
from scipy import fft, signal

from lipmodel.arrays import Array, resample
from lipmodel.training.listening.speech import Saying
from lipmodel.voice.sound import SAMPLE_RATE

Generator = np.random.Generator
TALK_S, TALKERS = 120, 5


def level(samples: Array) -> float:
    """The amplitude of the loud parts."""
    frames = samples[: len(samples) // 320 * 320].reshape(-1, 320)
    return float(np.sqrt(np.percentile(np.mean(frames**2, axis=1), 90))) + 1e-6


def voiced_as_another(saying: Saying, rng: Generator) -> Array:
    """Played faster or slower, which moves pitch and formants: up to a small child's."""
    is_child = saying.age is not None and saying.age <= 12
    speed = rng.uniform(0.85, 1.08) if is_child else np.exp(rng.triangular(-0.18, 0, 0.33))
    samples = saying.samples.astype(np.float32)
    if rng.random() < 0.15:  # a browser's noise gate clips soft beginnings and ends
        first, last = rng.integers(0, SAMPLE_RATE // 30, 2)
        samples = samples[first : len(samples) - last] if len(samples) > 4000 else samples
    samples = signal.resample_poly(samples, 24, round(24 * speed))
    samples = np.pad(samples, (0, max(640 - len(samples), 0)))
    return np.asarray(samples / level(samples), np.float32)


def paced(bins: Array, count: int, rng: Generator) -> Array:
    """A spectrum stretched to `count` frames, some parts more than others."""
    places = np.exp(resample(rng.normal(0, 0.2, len(bins) // 12 + 2), count)).cumsum()
    return np.asarray(bins[np.round(places / places[-1] * (len(bins) - 1)).astype(int)])


class Rooms:
    """Echo, noise, other people's talk and cheap microphones."""

    def __init__(self, sayings: Sequence[Saying], rng: Generator) -> None:
        self._rng = rng
        self._talk = np.array([self._talker(sayings) for _ in range(TALKERS)])

    def _talker(self, sayings: Sequence[Saying]) -> Array:
        parts: list[Array] = []
        while sum(map(len, parts)) < TALK_S * SAMPLE_RATE:
            saying = sayings[int(self._rng.integers(len(sayings)))]
            parts.append(voiced_as_another(saying, self._rng))
        return np.concatenate(parts)[: TALK_S * SAMPLE_RATE]

    def talk(self, count: int, talkers: int) -> Array:
        """`count` samples of people talking at once, at a deviation of 1."""
        starts = self._rng.integers(self._talk.shape[1] - count, size=talkers)
        mixed = sum(row[s : s + count] for row, s in zip(self._talk, starts, strict=False))
        return np.asarray(mixed / (np.std(mixed) + 1e-6))

    def heard(self, samples: Array, count: int) -> Array:
        """Speech at level 1, somewhere within `count` samples of a room."""
        rng = self._rng
        spare = max(count - len(samples), 0)
        lead = int(spare * rng.beta(3, 3))
        sound = np.pad(samples, (lead, spare - lead))[:count]
        if rng.random() < 0.15 and lead > 1600:
            sound[:lead] += self._breath(lead)
        if rng.random() < 0.35:
            sound = signal.fftconvolve(sound, self._echo())[:count]
            sound /= level(sound)
        kind = rng.random()
        if kind < 0.3:
            talk = self.talk(count, int(rng.integers(2, TALKERS + 1)))
            sound = sound + talk * _gain(-rng.uniform(9, 28))
        elif kind < 0.55:
            hum = self._coloured(rng.normal(size=count), tilt=rng.uniform(0, 1.2))
            sound = sound + hum / hum.std() * _gain(-rng.uniform(10, 35))
        if rng.random() < 0.6:
            sound = self._microphone(sound)
        if rng.random() < 0.08:
            sound = np.clip(sound, *np.array([-1, 1]) * rng.uniform(0.8, 2.5) * level(sound))
        hiss = rng.normal(0, level(sound) * _gain(-rng.uniform(32, 65)), count)
        return np.asarray(sound + hiss, np.float32)

    def _breath(self, count: int) -> Array:
        length = int(self._rng.integers(count // 3, count))
        air = self._coloured(self._rng.normal(size=length), tilt=0.5, ripple_db=8)
        air *= np.hanning(length) / air.std() * _gain(-self._rng.uniform(12, 30))
        return np.pad(air, (0, count - length))

    def _echo(self) -> Array:
        decay_s = self._rng.uniform(0.12, 0.7)  # to fall by 60 dB
        times = np.arange(int(decay_s * SAMPLE_RATE * 0.7)) / SAMPLE_RATE
        tail = self._rng.normal(size=len(times)) * _gain(-60 * times / decay_s) * (times > 0.004)
        tail *= _gain(-self._rng.uniform(-2, 15)) / np.linalg.norm(tail)
        tail[0] = 1
        return np.asarray(tail, np.float32)

    def _microphone(self, sound: Array) -> Array:
        low = self._rng.uniform(30, 400)
        high = self._rng.uniform(3500, 7000) if self._rng.random() < 0.3 else 20_000
        return self._coloured(sound, self._rng.normal(0, 0.2), ripple_db=4, band=(low, high))

    def _coloured(
        self,
        sound: Array,
        tilt: float,
        ripple_db: float = 3,
        band: tuple[float, float] = (20, 20_000),
    ) -> Array:
        size = fft.next_fast_len(len(sound), real=True)
        hertz = fft.rfftfreq(size, 1 / SAMPLE_RATE).astype(np.float32) + 1
        ripple = np.interp(hertz, np.geomspace(100, 8000, 9), self._rng.normal(0, ripple_db, 9))
        gains = _gain(ripple) * (1 + hertz / 200) ** -tilt
        gains /= np.sqrt((1 + (band[0] / hertz) ** 4) * (1 + (hertz / band[1]) ** 16))
        return np.asarray(fft.irfft(fft.rfft(sound, size) * gains, size)[: len(sound)])


def _gain(decibels: float | Array) -> Array:
    return np.asarray(10 ** (decibels / 20))
