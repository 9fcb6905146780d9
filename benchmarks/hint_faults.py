"""Puts a known fault into a real lip track, using only the same person's own poses.

Nothing here reads the rules for hints or the encoder: a fault is placed by the word's text, its
labelled times, and the track's opening and width.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import ndimage

from lipmodel import HintKind, Recording, Utterance
from lipmodel.arrays import Array, interpolate, runs
from lipmodel.face import appearance, landmarks, pose
from lipmodel.features import dynamics
from lipmodel.track import Track

Generator = np.random.Generator
_POINTS = landmarks.COUNT * 3
# Where lip meets teeth, as shares of the word.
_LIP_TO_TEETH: dict[str, list[tuple[float, float]]] = {
    "four": [(0, 0.4)],
    "five": [(0, 0.35), (0.75, 1)],
    "seven": [(0.45, 0.7)],
}
_ROUNDED = {"two", "blue", "soon", "one", "white", "choose"}


@dataclass(frozen=True)
class Said:
    """One take with the head held still. A row is a frame's points, looks, dark and turnover."""

    rows: Array
    rate: float  # frames a second
    start: float
    end: float
    text: str
    symbols: tuple[str, ...] | None  # its sounds, where they are known
    speaker: str | None
    in_sentence: bool  # then it is cut by its times, and otherwise by the segmenter

    @classmethod
    def of(
        cls, take: Utterance, text: str, symbols: tuple[str, ...] | None, *, in_sentence: bool
    ) -> "Said":
        track = take.recording.track
        size = pose.size(track.points)
        centred = track.points - track.points[:, landmarks.SKULL].mean(axis=1, keepdims=True)
        still = centred @ pose.axes(track.points).swapaxes(1, 2)
        still *= (np.median(size) / size)[:, None, None]
        tracked = np.hstack([still.reshape(len(still), -1), track.looks])
        frames = interpolate(tracked, track.times[track.tracked], track.times)
        rows = np.column_stack([frames, track.dark, track.turnover])
        rate = 1 / float(np.mean(np.diff(track.times)))
        return cls(rows, rate, take.start, take.end, text, symbols, take.speaker, in_sentence)

    def utterance(self) -> Utterance:
        count = len(self.rows)
        track = Track(
            times=self.times,
            seen=np.ones(count, bool),
            dark=self.rows[:, -2],
            turnover=np.abs(self.rows[:, -1]),
            tracked=np.arange(count),
            points=self.rows[:, :_POINTS].reshape(count, -1, 3),
            looks=self.rows[:, _POINTS:-2].reshape(count, *appearance.SHAPE),
            picture_size=np.array([640.0, 480.0]),
        )
        recording = Recording(track, self.speaker)
        return recording.cut(self.start, self.end) if self.in_sentence else recording.cut()

    @cached_property
    def times(self) -> Array:
        return np.arange(len(self.rows)) / self.rate

    @cached_property
    def shapes(self) -> Array:
        return pose.frontal(self.rows[:, :_POINTS].reshape(len(self.rows), -1, 3))

    @cached_property
    def opening(self) -> Array:
        return dynamics.opening(self.shapes)

    @property
    def rest(self) -> Array:
        """The most closed pose near either end of the recording."""
        ends = np.r_[:3, -3:0]
        return np.append(self.rows[ends[self.opening[ends].argmin()], :-1], self.rows[:, -1].min())

    @property
    def parted(self) -> Array:
        """The mean of the more open frames: lips apart, in no shape of their own."""
        return np.asarray(self.rows[self.opening >= 0.5 * self.opening.max()].mean(axis=0))

    def during(self, start: float = 0, end: float = 1, margin: float = 0) -> Array:
        """Which frames lie between two shares of the word, or `margin` seconds from there."""
        first, last = self.start + np.array([start, end]) * (self.end - self.start)
        return np.asarray((self.times >= first - margin) & (self.times <= last + margin))

    def through(self, begin: Array, *stages: tuple[float, Array]) -> Array:
        """Frames that glide from the pose `begin` to each pose in so many seconds."""
        parts = []
        for seconds, target in stages:
            angles = np.linspace(0, np.pi, max(round(seconds * self.rate), 1) + 1)[1:, None]
            parts.append(begin + (target - begin) * (1 - np.cos(angles)) / 2)
            begin = target
        return np.vstack(parts)

    def towards(self, target: Array, where: Array) -> "Said":
        """With the frames `where` replaced by `target`, and the seams eased."""
        eased = ndimage.gaussian_filter1d(where.astype(float), 0.04 * self.rate)
        share = np.maximum(where, eased)[:, None]
        return replace(self, rows=self.rows + share * (target - self.rows))


def slowed(said: Said, factor: float) -> Said:
    index = np.arange(len(said.rows))
    rows = interpolate(said.rows, index, np.arange(0, index[-1], 1 / factor))
    rows[:, -1] /= factor**0.7
    return replace(said, rows=rows, start=said.start * factor, end=said.end * factor)


def alone(said: Said, rng: Generator, *, breath: bool) -> Said:
    """A word of a sentence said more slowly and by itself, from rest to rest."""
    said = slowed(said, rng.uniform(1.1, 1.7))
    word, rest = said.rows[said.during()], said.rest
    inhaling = [(0.15, said.parted), (rng.uniform(0.1, 0.4), said.parted)] if breath else []
    lead = said.through(rest, (0.6, rest), *inhaling, (0.12, word[0]))
    rows = np.vstack([lead, word, said.through(word[-1], (0.2, rest), (0.6, rest))])
    start, end = len(lead) / said.rate, (len(lead) + len(word)) / said.rate
    return replace(said, rows=rows, start=start, end=end, in_sentence=False)


def unclosed(said: Said, rng: Generator) -> Said | None:
    """The lips stay apart wherever they closed and opened again."""
    gap = rng.uniform(0.05, 0.08)
    closes = said.symbols is None or {"P", "B", "M"} & set(said.symbols[:-1])
    widest = said.opening.max()
    if not closes or widest < gap + 0.02:
        return None
    near = np.zeros(len(said.rows), bool)
    for start, stop in runs(said.opening < gap):
        inside = said.during(0, 0.8, 0.04)[start:stop] & (said.opening[start:stop] < 0.015)
        near[start:stop] = inside.any() and said.during()[stop:].any()
    if not near.any():
        return None
    share = near * (gap - said.opening) / np.maximum(widest - said.opening, 1e-3)
    rows = said.rows + share[:, None] * (said.rows[said.opening.argmax()] - said.rows)
    return replace(said, rows=rows)


def lip_off_teeth(said: Said, rng: Generator) -> Said | None:
    if said.text not in _LIP_TO_TEETH:
        return None
    parts = _LIP_TO_TEETH[said.text]
    where = np.any([said.during(start, end, 0.06) for start, end in parts], axis=0)
    return said.towards(said.parted, where)


def unrounded(said: Said, rng: Generator) -> Said | None:
    """The mouth opens as before, but as this person's does when it is spread."""
    if said.text not in _ROUNDED:
        return None
    width = dynamics.width(said.shapes)
    terms = np.column_stack([np.ones(len(width)), said.opening, width])
    fit = np.linalg.lstsq(terms, said.rows)[0]
    terms[:, 2] = np.quantile(width, rng.uniform(0.7, 0.9))
    return said.towards(terms @ fit, said.during(margin=0.1))


def _scaled(said: Said, gain: float) -> Said:
    return replace(said, rows=said.rest + gain * (said.rows - said.rest))


def mumbled(said: Said, rng: Generator) -> Said | None:
    """Only a word that opens the mouth can fail to."""
    opens = said.opening[said.during()].max() >= 0.08
    return _scaled(said, rng.uniform(0.25, 0.45)) if opens else None


def exaggerated(said: Said, rng: Generator) -> Said | None:
    opens = said.opening[said.during()].max() >= 0.08
    return _scaled(said, rng.uniform(1.8, 2.4)) if opens else None


def dragged(said: Said, rng: Generator) -> Said:
    return slowed(said, rng.uniform(2.5, 3.5))


def unfinished(said: Said, rng: Generator) -> Said | None:
    """A word of several syllables, or a phrase, stops about half way."""
    if said.symbols and sum(symbol[0] in "AEIOU" for symbol in said.symbols) < 2:
        return None
    end = said.start + rng.uniform(0.45, 0.6) * (said.end - said.start)
    kept = said.rows[said.times <= end]
    tail = said.through(kept[-1], (0.16, said.rest), (0.5, said.rest))
    return replace(said, rows=np.vstack([kept, tail]), end=end + 0.08)


def overrun(said: Said, rng: Generator) -> Said | None:
    """After the word, the mouth opens and closes once more."""
    if said.in_sentence:
        return None
    kept, rest = said.rows[said.times <= said.end], said.rest
    wide, seconds = said.rows[said.opening.argmax()], rng.uniform(0.15, 0.25)
    stages = [(0.12, rest), (seconds, wide), (0.08, wide), (seconds, rest), (0.5, rest)]
    return replace(said, rows=np.vstack([kept, said.through(kept[-1], *stages)]))


FAULTS: dict[HintKind, Callable[[Said, Generator], Said | None]] = {
    HintKind.CLOSE_LIPS: unclosed,
    HintKind.OPEN_WIDER: mumbled,
    HintKind.ROUND_LIPS: unrounded,
    HintKind.LIP_TO_TEETH: lip_off_teeth,
    HintKind.ENDING_MISSING: unfinished,
    HintKind.SMALLER: exaggerated,
    HintKind.QUICKER: dragged,
    HintKind.EXTRA_MOVEMENT: overrun,
}
"""Each gives None for a take that cannot have its fault."""
