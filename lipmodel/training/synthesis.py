"""Makes GRID's fast sentences into what learners give: words said alone, in many manners."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from lipmodel.arrays import RATE, Array, interpolate, resample, steps
from lipmodel.features import dynamics
from lipmodel.features.motion import Motion
from lipmodel.recording import Recording, Utterance
from lipmodel.training.corpus import CorpusClip

Generator = np.random.Generator
STILL_TURNOVER = 0.004  # of a resting mouth's dark pixels, about as in GRID


class SpeakerFootage:
    """One speaker's takes of each word, and their poses."""

    def __init__(self, recordings: dict[CorpusClip, Recording]) -> None:
        self.words: dict[str, list[Utterance]] = defaultdict(list)
        for clip, recording in recordings.items():
            for word in clip.words:
                self.words[word.text].append(recording.cut(word.start, word.end))
        self.motions = [recording.motion for recording in recordings.values()]

    def poses(self, rng: Generator) -> dict[str, Motion]:
        """Single steps of one clip: "rest" (its end), "open" and "wide"."""
        motion = self.motions[rng.integers(len(self.motions))]
        opening, width = dynamics.opening(motion.shapes), dynamics.width(motion.shapes)
        smile = width - rng.uniform(0, 0.5) * opening
        places = {"rest": len(motion) - 1, "open": opening.argmax(), "wide": smile.argmax()}
        return {name: motion.at(np.array([place])) for name, place in places.items()}


@dataclass(frozen=True)
class Manner:
    """How one made-up person speaks, and their camera."""

    slowness: float
    size: float
    rate: float  # frames a second
    shakiness: float
    breathes: float  # share of takes that begin with a breath
    moodiness: float  # how much their expression and phrasing change from take to take
    gains: Array  # on each of the looks

    @classmethod
    def drawn(cls, rng: Generator) -> "Manner":
        return cls(
            slowness=float(np.exp(rng.uniform(np.log(0.8), np.log(2.7)))),
            size=rng.lognormal(0.1, 0.3),
            rate=rng.choice([10, 15, 25, 25]),
            shakiness=rng.uniform(0, 0.8),
            breathes=rng.choice([0, 0, 0.3, 0.9]),
            moodiness=rng.choice([0, 0, 0.5, 1]),
            gains=rng.lognormal(0, 0.15, 72).astype(np.float32),
        )


def joined(parts: list[Motion]) -> Motion:
    """The parts one after another, with the jumps between them eased."""
    arrays = [np.concatenate(same) for same in zip(*(p.arrays for p in parts), strict=True)]
    for seam in np.cumsum([len(part) for part in parts[:-1]]):
        for values in arrays[:2]:
            jump = (values[seam] - values[seam - 1]) / 4
            values[seam - 1] += jump
            values[seam] -= jump
    return Motion(*arrays)


def blend(one: Motion, other: Motion, shares: Array) -> Motion:
    """Steps that lie `shares` of the way from the last pose of `one` to the first of `other`."""
    shapes, looks = (
        a[-1] + np.multiply.outer(shares.astype(np.float32), b[0] - a[-1])
        for a, b in zip(one.arrays[:2], other.arrays[:2], strict=True)
    )
    moved = np.abs(np.diff(dynamics.s1(shapes), prepend=dynamics.s1(one.shapes[-1:])))
    return Motion(shapes, looks, STILL_TURNOVER + 0.04 * moved)  # about what such a move turns over


def glide(one: Motion, other: Motion, seconds: float) -> Motion:
    """A smooth move from where `one` ends to where `other` begins."""
    angles = np.linspace(0, np.pi, max(steps(seconds), 1) + 2)[1:-1]
    return blend(one, other, (1 - np.cos(angles)) / 2)


def hold(pose: Motion, seconds: float) -> Motion:
    return blend(pose, pose, np.zeros(max(steps(seconds), 1)))


def phrased(words: list[Motion], manner: Manner, rng: Generator) -> Motion:
    """Words run together. A moody speaker mumbles some, stresses others and pauses between them."""
    middle = joined(words)
    parts = []
    for word in words:
        stress = rng.lognormal(0, 0.5 * manner.moodiness) if len(words) > 3 else 1
        shapes, looks = (
            whole.mean(axis=0) + np.float32(stress) * (values - whole.mean(axis=0))
            for values, whole in zip(word.arrays[:2], middle.arrays[:2], strict=True)
        )
        parts.append(Motion(shapes, looks, word.turnover))
        if len(words) > 3 and rng.random() < 0.3 * manner.moodiness:
            aside = middle.at(rng.uniform(0, len(middle), 1))
            parts += [glide(parts[-1], aside, 0.12), hold(aside, rng.uniform(0, 0.3))]
    return joined(parts)


def said_alone(
    spoken: Motion,
    voice: SpeakerFootage,
    manner: Manner,
    rng: Generator,
    *,
    rest_s: tuple[float, float],
) -> tuple[Motion, float, float]:
    """`spoken` with rest either side, and the times at which it starts and ends."""
    count = max(round(len(spoken) * manner.slowness * rng.lognormal(0, 0.15)), 4)
    paces = np.exp(resample(rng.normal(0, 0.35, len(spoken) // 3 + 2), count)).cumsum()
    spoken = spoken.at((paces - paces[0]) / (paces[-1] - paces[0]) * (len(spoken) - 1))
    spoken = Motion(spoken.shapes, spoken.looks, spoken.turnover / manner.slowness**0.7)
    poses = voice.poses(rng)
    rest = poses["rest"]
    lead = [hold(rest, rng.uniform(*rest_s))]
    if rng.random() < manner.breathes:
        breath = blend(rest, poses["open"], np.array([rng.uniform(0.3, 0.8)]))
        lead += [glide(rest, breath, rng.uniform(0.1, 0.3)), hold(breath, rng.uniform(0, 0.3))]
    lead.append(glide(lead[-1], spoken, rng.uniform(0.06, 0.2)))
    tail = [glide(spoken, rest, rng.uniform(0.1, 0.4)), hold(rest, rng.uniform(*rest_s))]
    start = sum(map(len, lead)) / RATE
    return filmed(joined([*lead, spoken, *tail]), rest, manner, rng), start, start + count / RATE


def filmed(motion: Motion, rest: Motion, manner: Manner, rng: Generator) -> Motion:
    """`motion` at the size that this person moves, with the noise and rate of their camera."""
    size = manner.size * rng.lognormal(0, 0.12 + 0.2 * manner.moodiness)
    index = np.arange(len(motion))
    frames = np.arange(-rng.random(), len(motion) + 2, RATE / manner.rate)
    arrays = []
    for values, still, gain in zip(
        motion.arrays, rest.arrays, (np.ones(1), manner.gains), strict=False
    ):
        change = values - values.mean(axis=0)
        # Noise and drifts of expression are blends of the mouth's own movements.
        noise, drift = rng.normal(0, 1 / np.sqrt(len(motion)), (2, len(motion), len(motion)))
        drift = ndimage.gaussian_filter1d(drift, 8, axis=0)
        blends = 0.08 * manner.shakiness * noise + (0.3 + 2.5 * manner.moodiness) * drift
        moved = still + size * gain * (values - still) + np.tensordot(blends, change, 1)
        arrays.append(interpolate(interpolate(moved, index, frames), frames, index))
    shapes, looks = (values.astype(np.float32) for values in arrays)
    return Motion(shapes, looks, motion.turnover * size + rng.uniform(0, 0.004 * manner.shakiness))


def parted(spoken: Motion, voice: SpeakerFootage, rng: Generator) -> Motion:
    """`spoken` with the lips kept apart, so that it has no p, b, m, f or v."""
    gap, pose = rng.uniform(0.05, 0.09), voice.poses(rng)["open"]
    opening, widest = dynamics.opening(spoken.shapes), dynamics.opening(pose.shapes)
    shares = np.clip((gap - opening) / np.maximum(widest - opening, 1e-3), 0, 1).astype(np.float32)
    shapes, looks = (
        own + shares.reshape(-1, *[1] * (own.ndim - 1)) * (wide - own)
        for own, wide in zip(spoken.arrays[:2], pose.arrays[:2], strict=True)
    )
    return Motion(shapes, looks, spoken.turnover)


def not_speech(voice: SpeakerFootage, manner: Manner, rng: Generator) -> Motion:
    """A yawn, a smile or some chewing."""
    poses = voice.poses(rng)
    rest, kind = poses["rest"], rng.choice(["yawn", "smile", "chew"])
    if kind == "chew":
        angles = np.arange(steps(rng.uniform(1.2, 4))) / RATE * 2 * np.pi * rng.uniform(1, 2.2)
        parts = [blend(rest, poses["open"], (1 - np.cos(angles)) * rng.uniform(0.15, 0.5))]
    else:
        pose, reach = (poses["open"], (1.3, 3)) if kind == "yawn" else (poses["wide"], (1, 3))
        peak = blend(rest, pose, np.array([rng.uniform(*reach)]))
        rise, stay, fall = rng.uniform((0.3, 0.3, 0.3), (1.0, 1.6, 0.9))
        parts = [glide(rest, peak, rise), hold(peak, stay), glide(peak, rest, fall)]
    return filmed(joined([hold(rest, 0.4), *parts, hold(rest, 0.4)]), rest, manner, rng)
