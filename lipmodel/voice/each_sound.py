"""How each sound of a word went: a score, an outcome, and what was heard instead."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from scipy import special

from lipmodel import models
from lipmodel.arrays import Array
from lipmodel.judge import svm
from lipmodel.judge.verdict import Outcome
from lipmodel.phonetics.pronunciation import Sound
from lipmodel.phonetics.symbols import NUMBERS
from lipmodel.voice import encoder
from lipmodel.voice.decoding import Decoding
from lipmodel.voice.spelled import MOST_MARGIN, SOFTNESS, Spelling
from lipmodel.voice.verdict import PHRASE_SOUND_BAND, WORD_SOUND_BAND, ScoredSound

EVEN_MARGIN = -3.0  # tuned: about where right and wrong words are equally common


def scored(
    sounds: Sequence[Sound], spelling: Spelling, found: Decoding, start: float, *, is_wrong: bool
) -> tuple[ScoredSound, ...]:
    """`start` is the time of the first step. `is_wrong` says that the whole word failed."""
    weights, symbols = models.load("listener"), list(NUMBERS)
    chances = [svm.probability(row, weights, "sound") for row in of_sounds(spelling, found)]
    band = PHRASE_SOUND_BAND if spelling.words.any() else WORD_SOUND_BAND
    outcomes = [band.outcome(chance) for chance in chances]
    worst = int(np.argmin(chances))
    if is_wrong and found.margins[2 * worst + 1] < 0:
        outcomes[worst] = Outcome.NO_MATCH
    # Each word gets the mark that experts would give it. Its sounds share what it lost.
    marks = np.array([svm.probability(row, weights, "mark") for row in of_words(spelling, found)])
    doubts, words = _doubts(found.margins[1::2]), spelling.words
    usual = np.bincount(words, doubts) / np.bincount(words)
    scores = np.clip(1 - ((1 - marks) / usual)[words] * doubts, 0, 1)
    return tuple(
        ScoredSound(
            **asdict(sound),
            score=float(score),
            outcome=outcome,
            heard_as=symbols[instead] if outcome is Outcome.NO_MATCH else None,
            time=start + float(step) * encoder.STEP_S,
        )
        for sound, score, outcome, instead, step in zip(
            sounds, scores, outcomes, found.instead[1::2], found.steps[1::2], strict=True
        )
    )


def of_words(spelling: Spelling, found: Decoding) -> list[dict[str, float]]:
    """What the SVM for marks is told of each word of a phrase."""
    doubts, rows = _doubts(found.margins), []
    for word in np.unique(spelling.words):
        slots = 2 * np.flatnonzero(spelling.words == word) + 1
        rows.append(
            {
                "word_doubt": doubts[slots].mean(),
                "word_worst": found.margins[slots].min().clip(-MOST_MARGIN, MOST_MARGIN),
                "word_sounds": np.log(len(slots)),
                "added": doubts[slots[0] - 1 : slots[-1] + 2 : 2].sum(),
                "phrase_doubt": doubts[1::2].mean(),
            }
        )
    return rows


def of_sounds(spelling: Spelling, found: Decoding) -> list[dict[str, float]]:
    """What the SVM is told of each sound: how it went, and how the sounds around it went."""
    margins, words = found.margins[1::2].clip(-MOST_MARGIN, MOST_MARGIN), spelling.words
    around, ends = of_words(spelling, found), np.diff(words, append=-1) != 0
    return [
        around[word]
        | {
            "margin": margins[index],
            "vowel": float(spelling.is_vowel[index]),
            "left_out": float(found.instead[2 * index + 1] == 0),
            "ends_word": float(ends[index]),
            "in_phrase": float(words[-1] > 0),
        }
        for index, word in enumerate(words)
    ]


def _doubts(margins: Array) -> Array:
    return np.asarray(special.expit((EVEN_MARGIN - margins.clip(max=MOST_MARGIN)) / SOFTNESS))
