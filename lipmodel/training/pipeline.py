"""Rebuilds every model, in order, from a corpus and a seed."""

import importlib.util
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lipmodel import models
from lipmodel.errors import BadRequest, BrokenInstall
from lipmodel.models import Weights
from lipmodel.recording import Recording
from lipmodel.training import corpus, encoders, lessons, segmenter, sounds, verdicts
from lipmodel.training.corpus import CorpusClip
from lipmodel.training.imagining import mouths, odds
from lipmodel.training.sounds import Sounds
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
    pull_updates: int = 60  # of the imagined mouths' blending
    cohort: int = 20  # imagined phrases, with three times as many words
    typed_lessons: int = 24  # for each fold


# The judge must learn what a stranger scores, so its lessons use encoders that were trained without
# their speakers. Each fold names those speakers by rank, from the one with the most clips.
FOLDS = ((1, 2, 4), (0, 1, 3), (0, 2, 4))


def require_extra() -> None:
    if not all(map(importlib.util.find_spec, ("torch", "pocketsphinx"))):
        raise BrokenInstall("Training needs the train extra. In a checkout: pip install '.[train]'")


def train(
    folder: Path, out: Path | None, *, cache: Path, seed: int, only_imagination: bool = False
) -> Path:
    """Fit the models on the training speakers in `folder`, and save them in `out`."""
    clips = corpus.for_training(folder)
    _ranked_speakers(clips)  # so that too small a corpus fails now
    require_extra()
    out = out or models.FOLDER
    out.mkdir(parents=True, exist_ok=True)  # so that a bad folder fails now, not after the work
    run = _Run(corpus.recordings(clips, cache), sounds.aligned(clips, cache), Effort(), seed)
    if only_imagination:
        folds = run.folds(models.load("segmenter"))
        fitted = {"imagination": run.imagination(models.load("encoder"), folds)}
    else:
        fitted = fit(run.recordings, run.aligned, run.effort, seed)
    for name, weights in fitted.items():
        models.save(out, name, weights)
    return out


def fit(
    recordings: dict[CorpusClip, Recording],
    aligned: dict[CorpusClip, Sounds],
    effort: Effort,
    seed: int,
) -> dict[str, Weights]:
    """The segmenter, the encoder, the judge and the imagination, each by the name of its file."""
    _ranked_speakers(recordings)
    run, found = _Run(recordings, aligned, effort, seed), segmenter.fit(recordings, seed)
    for recording in recordings.values():
        recording.segment_by(found)
    encoder, folds = run.encoder([], found, effort.networks, 100 * seed), run.folds(found)
    jobs = [
        (stage, (seed, index, part), effort.lessons)
        for index, stage in enumerate(folds, 1)
        for part in range(effort.jobs)
    ]
    trials = corpus.in_parallel(_trials, jobs, "Playing lessons")
    return {
        "segmenter": found,
        "encoder": encoder,
        "judge": verdicts.fit([trial for some in trials for trial in some], seed),
        "imagination": run.imagination(models.single(encoder), folds),
    }


@dataclass(frozen=True)
class _Run:
    recordings: dict[CorpusClip, Recording]
    aligned: dict[CorpusClip, Sounds]
    effort: Effort
    seed: int

    def without(self, speakers: Collection[str]) -> dict[CorpusClip, Recording]:
        return {clip: r for clip, r in self.recordings.items() if clip.speaker not in speakers}

    def encoder(self, unseen: list[str], segmenter: Weights, networks: int, seed: int) -> Weights:
        seen, effort = self.without(unseen), self.effort
        labels = {clip: sounds.classes(some) for clip, some in self.aligned.items()}
        weights = encoders.fit(seen, labels, networks=networks, updates=effort.updates, seed=seed)
        weights = models.single(weights)
        stage = lessons.Stage(_voices(seen), weights, segmenter)
        return weights | lessons.background(
            stage, effort.background_words, np.random.default_rng(seed)
        )

    def folds(self, segmenter: Weights) -> list[lessons.Stage]:
        """The speakers of each of the FOLDS, with an encoder that has not seen them."""
        ranked, stages = _ranked_speakers(self.recordings), []
        for index, fold in enumerate(FOLDS, 1):
            unseen, seed = [ranked[rank] for rank in fold], 100 * self.seed + 10 * index
            voices = _voices({c: r for c, r in self.recordings.items() if c.speaker in unseen})
            weights = self.encoder(unseen, segmenter, self.effort.fold_networks, seed)
            stages.append(lessons.Stage(voices, models.single(weights), segmenter))
        return stages

    def imagination(self, encoder: Weights, folds: list[lessons.Stage]) -> Weights:
        """Imagined mouths for `encoder`, with odds from the folds' speakers against their own."""

        def imagining(unseen: Collection[str], encoder: Weights, index: int) -> Weights:
            found = mouths.fit(self.without(unseen), self.aligned, self.effort.pull_updates)
            rng = np.random.default_rng((self.seed, index))
            return found | odds.cohort(models.single(found), encoder, self.effort.cohort, rng)

        jobs = []
        for index, stage in enumerate(folds, 1):
            fold = odds.Fold(stage, models.single(imagining(stage.voices, stage.encoder, index)))
            jobs.append((fold, (self.seed, index), self.effort.typed_lessons))
        trials = corpus.in_parallel(odds.trials, jobs, "Playing typed lessons")
        return imagining([], encoder, 0) | odds.fit([trial for some in trials for trial in some])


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
