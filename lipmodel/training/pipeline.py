"""Rebuilds every model, in order, from a corpus and a seed."""

import importlib.util
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lipmodel import models
from lipmodel.arrays import Array
from lipmodel.errors import BadRequest, BrokenInstall
from lipmodel.models import Weights
from lipmodel.recording import Recording
from lipmodel.training import corpus, encoders, lessons, segmenter, sounds, verdicts
from lipmodel.training.corpus import CorpusClip
from lipmodel.training.synthesis import SpeakerFootage
from lipmodel.training.verdicts import Trial


@dataclass(frozen=True)
class Effort:
    """How much training is done. The defaults, all guesses, made the shipped models."""

    networks: int = 4  # in the shipped encoder
    fold_networks: int = 2  # in each of the encoders that play lessons
    updates: int = 1300  # of each network; more only learns the few training faces better
    background_words: int = 80  # of each length
    jobs: int = 4  # that play lessons, for each fold
    lessons: int = 16  # in each job


# The judge must learn what a stranger scores, so its lessons use encoders that were trained without
# their speakers. Each fold names those speakers by rank, from the one with the most clips.
FOLDS = ((1, 2, 4), (0, 1, 3), (0, 2, 4))


def require_extra() -> None:
    if not all(map(importlib.util.find_spec, ("torch", "pocketsphinx"))):
        raise BrokenInstall("Training needs the train extra. In a checkout: pip install '.[train]'")


def train(folder: Path, out: Path | None, *, cache: Path, seed: int) -> Path:
    """Fit the models on the training speakers in `folder`, and save them in `out`."""
    clips = corpus.for_training(folder)
    _ranked_speakers(clips)  # so that too small a corpus fails now
    require_extra()
    out = out or models.FOLDER
    out.mkdir(parents=True, exist_ok=True)  # so that a bad folder fails now, not after the work
    recordings, labels = corpus.recordings(clips, cache), sounds.labels(clips, cache)
    for name, weights in fit(recordings, labels, Effort(), seed).items():
        models.save(out, name, weights)
    return out


def fit(
    recordings: dict[CorpusClip, Recording],
    labels: dict[CorpusClip, Array],
    effort: Effort,
    seed: int,
) -> dict[str, Weights]:
    """The segmenter, the encoder and the judge, each by the name of its file."""
    ranked = _ranked_speakers(recordings)
    fitted = {"segmenter": segmenter.fit(recordings, seed)}
    for recording in recordings.values():
        recording.segment_by(fitted["segmenter"])

    def encoder(unseen: list[str], networks: int, seed: int) -> Weights:
        seen = {clip: r for clip, r in recordings.items() if clip.speaker not in unseen}
        weights = encoders.fit(seen, labels, networks=networks, updates=effort.updates, seed=seed)
        weights = models.single(weights)
        stage = lessons.Stage(_voices(seen), weights, fitted["segmenter"])
        return weights | lessons.background(
            stage, effort.background_words, np.random.default_rng(seed)
        )

    fitted["encoder"] = encoder([], effort.networks, 100 * seed)
    jobs = []
    for index, fold in enumerate(FOLDS, 1):
        unseen = [ranked[rank] for rank in fold]
        voices = _voices({clip: r for clip, r in recordings.items() if clip.speaker in unseen})
        weights = models.single(encoder(unseen, effort.fold_networks, 100 * seed + 10 * index))
        stage = lessons.Stage(voices, weights, fitted["segmenter"])
        jobs += [(stage, (seed, index, part), effort.lessons) for part in range(effort.jobs)]
    trials = corpus.in_parallel(_trials, jobs, "Playing lessons")
    fitted["judge"] = verdicts.fit([trial for some in trials for trial in some], seed)
    return fitted


def _ranked_speakers(clips: Iterable[CorpusClip]) -> list[str]:
    """The speakers, the one with the most clips first."""
    counts = Counter(clip.speaker for clip in clips)
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    if len(ranked) < 5 or counts[ranked[4]] < 5:
        raise BadRequest("Training needs five or more GRID speakers with five clips or more each.")
    return ranked


def _voices(recordings: dict[CorpusClip, Recording]) -> dict[str, SpeakerFootage]:
    clips = corpus.at_most(recordings, 80)
    return {
        name: SpeakerFootage({clip: recordings[clip] for clip in clips if clip.speaker == name})
        for name in sorted({clip.speaker for clip in clips})
    }


def _trials(job: tuple[lessons.Stage, tuple[int, ...], int]) -> list[Trial]:
    stage, seed, count = job
    rng = np.random.default_rng(seed)
    return [trial for _ in range(count) for trial in lessons.trials(stage, rng)]
