"""Rebuilds the listener's models, in order, from a corpus and a seed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from lipmodel import models
from lipmodel.models import Weights, pretrained
from lipmodel.training import corpus, svms
from lipmodel.training.listening import speech, synthetic, takes, timing, trials
from lipmodel.training.listening.rooms import Rooms
from lipmodel.training.listening.speech import Saying
from lipmodel.training.pipeline import require_extra
from lipmodel.voice import encoder
from lipmodel.voice.verdict import BANDS

# Guesses.
SYNTHETIC = 1500  # sayings in each voice
SPELLED, RECORDED, SENTENCES = 2400, 1200, 250  # attempts
AXES_FROM = 300  # sayings
GAMMA, C = 0.15, 1.0  # a wide kernel, which carries over to other rooms
MARK_C, MARK_MARGIN = 0.3, 0.1  # of the regression on marks from 0 to 1
SVMS = (*BANDS, "sound")  # one for each kind of word, and one for single sounds


def train(
    sounds: Path, videos: Path, out: Path | None, *, cache: Path, seed: int, keep: bool = False
) -> Path:
    """Fit the models and save them in `out`. With `keep`, the shipped encoder is used as it is."""
    require_extra()
    pretrained.SPEECH_ENCODER.require()
    out = out or models.FOLDER
    out.mkdir(parents=True, exist_ok=True)  # so that a bad folder fails now, not after the work
    taught, unheard = speech.split(speech.read(sounds, videos))
    changes = models.load("sounds") if keep else fit_encoder(taught, seed)
    if not keep:
        models.save(out, "sounds", changes)
    found = play(taught, unheard, changes, seed)
    models.save(out, "listener", fit_verdicts(found, seed))
    models.save(
        out, "timing", timing.fit(videos, cache, Rooms(taught, np.random.default_rng(seed)), seed)
    )
    return out


def fit_encoder(taught: list[Saying], seed: int) -> Weights:
    from lipmodel.training.listening import network

    for file in synthetic.VOICES.values():
        pretrained.fetch(file)
    jobs = [(voice, (seed, index), SYNTHETIC) for index, voice in enumerate(synthetic.VOICES)]
    made_up = [
        s for some in corpus.in_parallel(synthetic.lists, jobs, "Making words") for s in some
    ]
    return with_axes(network.fit([*taught, *made_up], seed), taught)


def with_axes(changes: Weights, taught: Sequence[Saying]) -> Weights:
    some = taught[:: len(taught) // AXES_FROM + 1]
    return changes | takes.axes(some, encoder.adapted(models.single(changes)))


def play(
    taught: Sequence[Saying], unheard: Sequence[Saying], changes: Weights, seed: int
) -> list[trials.Named]:
    weights = encoder.adapted(models.single(changes))
    made = trials.Trials(
        taught, unheard, takes.Studio(weights, taught, np.random.default_rng(seed))
    )
    sentences = [saying for saying in unheard if saying.collection == "sentences"]
    return [
        *made.spelled(SPELLED),
        *made.marked(sentences),
        *made.recorded(RECORDED),
        *made.sentences(SENTENCES),
    ]


def fit_verdicts(found: Iterable[trials.Named], seed: int) -> Weights:
    by_name = defaultdict(list)
    for name, trial in found:
        by_name[name].append(trial)
    weights = svms.fit_scores(by_name["mark"], "mark", gamma=GAMMA, c=MARK_C, margin=MARK_MARGIN)
    for name in SVMS:
        judged = [(features, bool(right)) for features, right in by_name[name]]
        weights |= svms.fit(judged, name, gamma=GAMMA, c=C, seed=seed)
    return weights
