"""Fits the check that a sound goes with the lips, on GRID's sentences and words."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import signal

from lipmodel import models
from lipmodel.arrays import RATE, Array, interpolate
from lipmodel.features.motion import Motion
from lipmodel.models import Weights
from lipmodel.recording import Recording, Span
from lipmodel.speech import segmentation
from lipmodel.training import corpus, svms, synthesis
from lipmodel.training.corpus import CorpusClip
from lipmodel.training.listening.rooms import Rooms, level
from lipmodel.voice import sound, timing
from lipmodel.voice.hearing import Speech
from lipmodel.voice.sound import SAMPLE_RATE

# Guesses, unless marked.
CLIPS, TAKES = 25, 150  # a speaker: the most clips used, and the most takes made of them
SIGNALS = 6
RIDGES = (0.3, 0.02)  # of the lips and the sound, as shares of their mean variance
FOLDS = 3
DEVICE_LAG_S = 0.06  # the deviation between a camera and a microphone
LEAST_OFFSET_S = 0.25  # another's voice nearer than this is, as far as timing goes, the same
_STEP = SAMPLE_RATE // RATE


@dataclass(frozen=True, eq=False)
class _Take:
    speaker: str
    motion: Motion
    moving: Span
    voice: Array  # at level 1, with time 0 at the motion's first step
    middle: float  # of the voice, in seconds


def fit(videos: Path, cache: Path, rooms: Rooms, seed: int) -> Weights:
    rng, spreads = np.random.default_rng(seed), models.load("encoder")["spreads"]
    recordings = corpus.recordings(corpus.at_most(corpus.for_training(videos), CLIPS), cache)
    speakers = sorted({clip.speaker for clip in recordings})
    takes = [
        take
        for name in speakers
        for take in _takes({c: r for c, r in recordings.items() if c.speaker == name}, rng)
    ]

    def heard(take: _Take, voice: Array, offset_s: float) -> Speech:
        count = len(take.motion) * _STEP
        moved = np.pad(voice, 4 * count)[4 * count - round(offset_s * SAMPLE_RATE) :][:count]
        return timing.around(Speech(0.05 * rooms.heard(moved, count)), take.moving)

    pairs = [timing.signals(heard(t, t.voice, 0), t.motion, spreads)[1:] for t in takes]
    trials = []
    for fold in range(FOLDS):  # the SVM must see what the projections do for a stranger
        unseen = [take.speaker in speakers[fold::FOLDS] for take in takes]
        weights = _axes([p for p, out in zip(pairs, unseen, strict=True) if not out])
        for take in (take for take, out in zip(takes, unseen, strict=True) if out):
            other = takes[rng.integers(len(takes))] if rng.random() < 0.6 else take
            offset = rng.choice([-1, 1]) * rng.uniform(LEAST_OFFSET_S * (other is take), 0.9)
            for said, is_own in (
                (heard(take, take.voice, rng.normal(0, DEVICE_LAG_S)), True),
                (heard(take, other.voice, take.middle - other.middle + offset), False),
            ):
                if not said.flaw:
                    known = take.motion, take.moving, weights | {"spreads": spreads}
                    trials.append((timing.evidence(said, *known), is_own))
    machine = svms.fit(trials, "timing", gamma=0.15, c=1.0, seed=seed)
    return _axes(pairs) | {"spreads": spreads} | machine


def _axes(pairs: list[tuple[Array, Array]]) -> Weights:
    """Canonical correlation with a ridge; each signal is weighed by how well it agrees."""
    sides = [np.vstack(side) for side in zip(*pairs, strict=True)]
    whitenings = []
    for side, ridge in zip(sides, RIDGES, strict=True):
        variances, axes = np.linalg.eigh(side.T @ side / len(side))
        whitenings.append(axes / np.sqrt(variances + ridge * variances.mean()))
    shared = whitenings[0].T @ (sides[0].T @ sides[1] / len(sides[0])) @ whitenings[1]
    lips, agreements, sounds = np.linalg.svd(shared, full_matrices=False)
    emphasis = np.sqrt(agreements[:SIGNALS])
    return {
        "lips-axes": whitenings[0] @ lips[:, :SIGNALS] * emphasis,
        "sound-axes": whitenings[1] @ sounds[:SIGNALS].T * emphasis,
    }


def _takes(recordings: dict[CorpusClip, Recording], rng: np.random.Generator) -> Iterator[_Take]:
    footage, clips = synthesis.SpeakerFootage(recordings), list(recordings)
    voices = {clip: sound.read(clip.path) for clip in clips}
    for index in range(min(TAKES, 16 * len(clips))):
        clip = clips[index % len(clips)]
        if (voice := voices[clip]) is None:
            continue
        count = min(rng.choice([1, 1, 2, 3, 6, 6]), len(clip.words))
        words = clip.words[rng.integers(len(clip.words) - count + 1) :][:count]
        first, stop = round((words[0].start or 0) * RATE), round((words[-1].end or 0) * RATE)
        if stop - first < 5:
            continue
        slowness = rng.integers(9, 20) / 10
        spoken = recordings[clip].motion.at(np.arange(first, stop, 1 / slowness))
        said = _slowed(voice[first * _STEP : stop * _STEP], slowness)
        manner, poses = synthesis.Manner.drawn(rng), footage.poses(rng)
        rest = poses["rest"]
        lead = [synthesis.hold(rest, rng.uniform(0.3, 1))]
        if rng.random() < manner.breathes:
            breath = synthesis.blend(rest, poses["open"], np.array([rng.uniform(0.3, 0.8)]))
            lead += [
                synthesis.glide(rest, breath, 0.2),
                synthesis.hold(breath, rng.uniform(0, 0.4)),
            ]
        lead.append(synthesis.glide(lead[-1], spoken, rng.uniform(0.08, 0.3)))
        tail = [
            synthesis.glide(spoken, rest, rng.uniform(0.1, 0.5)),
            synthesis.hold(rest, rng.uniform(0.3, 1)),
        ]
        motion = synthesis.filmed(synthesis.joined([*lead, spoken, *tail]), rest, manner, rng)
        if found := segmentation.utterances(motion, models.load("segmenter")):
            start = sum(map(len, lead))
            yield _Take(
                clip.speaker,
                motion,
                Span(found[0][0] / RATE, found[-1][1] / RATE),
                np.pad(said / level(said), (start * _STEP, 0)),
                (start + len(spoken) / 2) / RATE,
            )


def _slowed(samples: Array, slowness: float) -> Array:
    """Longer at the same pitch. The phases are made up: only the spectrum's outline is used."""
    transform = signal.ShortTimeFFT(np.hanning(256), 64, SAMPLE_RATE)
    sizes = np.abs(transform.stft(samples)).T
    sizes = interpolate(sizes, np.arange(len(sizes)), np.arange(0, len(sizes), 1 / slowness))
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(sizes.shape))
    return np.asarray(transform.istft((sizes * phases).T), np.float32)
