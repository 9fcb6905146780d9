"""Fits what judges an attempt at an imagined word: its cohort, its odds and its band."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from sklearn.linear_model import LogisticRegression

from lipmodel.imagining import pacing
from lipmodel.judge import imagined
from lipmodel.models import Weights
from lipmodel.phonetics import dictionary
from lipmodel.phonetics.symbols import CONSONANTS, VOWELS, Symbols, unstressed
from lipmodel.training import lessons
from lipmodel.training.synthesis import Generator

# These are guesses.
# How many words the items of a cohort have, in turn.
COHORT_WORDS = {imagined.WORD_TICKS: (1, 1, 2), imagined.PHRASE_TICKS: (4,)}
MISSPELT = (
    0.25  # the most of a lesson's sounds that are changed, since the models know GRID's words
)
LONGEST_WORD = 5  # sounds
# The shares of the left-out speakers' wrong words that the band praises, and of their right ones
# that it fails. The aim is 5% of each, and a real learner's right attempts are less like GRID's.
PRAISED, FAILED = 0.05, 0.03

Trial = tuple[imagined.ImaginedEvidence, bool]  # and whether the attempt was right


@dataclass(frozen=True)
class Fold:
    """Some speakers, and models that were fitted without them."""

    stage: lessons.Stage
    imagination: Weights


def cohort(mouths: Weights, encoder: Weights, count: int, rng: Generator) -> Weights:
    """`count` turns of random words and phrases, as `imagined` compares them."""
    words = [
        w for w, said in dictionary.entries().items() if len(said) <= LONGEST_WORD < 2 * len(w)
    ]
    said = {}
    for ticks, sizes in COHORT_WORDS.items():
        items = [rng.choice(len(words), size) for size in sizes * count]
        spelled = [[dictionary.stressed_ways(words[index])[0] for index in item] for item in items]
        imagining = imagined.Models(mouths, encoder)
        said[ticks] = [imagining.said(pacing.timed(item, mouths)) for item in spelled]
    short = [take.sampled(imagined.WORD_TICKS) for w in said[imagined.WORD_TICKS] for take in w]
    found = {"habit": np.mean(short, axis=(0, 1))}
    imagining = imagined.Models(mouths | found, encoder)
    for ticks, some in said.items():
        steps = imagining.steps(some, ticks)
        found[f"cohort-{ticks}"] = (np.round(steps * 128) / 128).astype(np.float16)  # packs well
        found[f"chance-{ticks}"] = imagining.by_chance(steps)
    return found


def _spelled(item: lessons.Item, misspelt: float, rng: Generator) -> list[Symbols]:
    """The item's sounds, with about `misspelt` of them changed for others of their kind."""

    def heard(symbol: str) -> str:
        others = VOWELS if unstressed([symbol])[0] in VOWELS else CONSONANTS
        return str(rng.choice(others)) if rng.random() < misspelt else symbol

    return [
        tuple(map(heard, dictionary.stressed_ways(text)[0][:: -1 if backwards else 1]))
        for text, backwards in item
    ]


def _lesson(fold: Fold, rng: Generator) -> Iterator[Trial]:
    """One learner's right and wrong attempts at one made-up lesson."""
    stage = fold.stage
    sizes = np.array([min(len(voice.motions), 40) for voice in stage.voices.values()])
    name = str(rng.choice(list(stage.voices), p=sizes / sizes.sum()))
    learner = lessons.Person(name, stage, False, rng)
    vocabulary = [text for text in sorted(stage.voices[name].words) if len(text) > 2]
    items = lessons.made_up(vocabulary, False, rng)
    spoken = [learner.takes(item, 2) for item in items]
    imagining = imagined.Models(fold.imagination, stage.encoder)
    misspelt = rng.uniform(0, MISSPELT)
    for item, takes in zip(items, spoken, strict=True):
        sounds = pacing.timed(_spelled(item, misspelt, rng), fold.imagination)
        word = imagined.Word(tuple(sounds), imagining)
        if word.ticks == imagined.PHRASE_TICKS:
            others = learner.takes(_reworded(item, vocabulary, rng), 1)
        else:
            own = {text for text, _ in item}
            unlike = [own.isdisjoint(text for text, _ in other) for other in items]
            others = list(chain(*compress(spoken, unlike)))
        for take in takes if others else ():
            yield word.evidence(take.pattern), True
            yield word.evidence(others[rng.integers(len(others))].pattern), False


def _reworded(item: lessons.Item, vocabulary: list[str], rng: Generator) -> lessons.Item:
    """Another sentence, which keeps half of this one's words in their places."""
    kept = rng.permutation(len(item))[: len(item) // 2]
    return tuple(
        word if index in kept else (str(rng.choice(sorted({*vocabulary} - {word[0]}))), False)
        for index, word in enumerate(item)
    )


def trials(job: tuple[Fold, tuple[int, ...], int]) -> list[Trial]:
    """The attempts of so many lessons, from a seed."""
    fold, seed, count = job
    rng = np.random.default_rng(seed)
    return [trial for _ in range(count) for trial in _lesson(fold, rng)]


def fit(trials: Sequence[Trial]) -> Weights:
    """The odds and the band for words, and those for long phrases."""
    return {
        f"{name}-{ticks}": values
        for ticks in COHORT_WORDS
        for name, values in _fit([trial for trial in trials if trial[0].ticks == ticks]).items()
    }


def _fit(trials: Sequence[Trial]) -> Weights:
    """The line from likeness to log odds, and the band in which the outcome is unsure.

    An SVM on all of the evidence was no more accurate on the test sets.
    """
    right = np.array([right for _, right in trials])
    line = LogisticRegression(class_weight="balanced")
    likeness = [[found.likeness] for found, _ in trials]
    chances = line.fit(likeness, right).predict_proba(likeness)[:, 1]
    praisable = chances * [found.is_whole for found, _ in trials]
    low, high = np.quantile(chances[right], FAILED), np.quantile(praisable[~right], 1 - PRAISED)
    band = np.array([min(low, 0.5), max(high, 0.5)])
    return {"odds": np.append(line.coef_, line.intercept_), "band": band}
