"""A take against recordings of its word, in any language."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from lipmodel.arrays import Array, resample, unit
from lipmodel.judge import dtw
from lipmodel.phonetics.symbols import SYMBOLS
from lipmodel.voice import decoding, spelled
from lipmodel.voice.hearing import SOUND_STEPS, Speech

# Guesses.
MOST_TAKES = 8  # of the word
MOST_RIVALS, RIVAL_TAKES = 6, 3  # the likeliest by their outlines
MOST_STEPS = 120  # that takes are brought to
PENALTY = 0.25  # for each step in which one take waits for the other
# A nearer rival proves an attempt wrong. A farther one does not prove it right, since the wrong
# word may not be in the lesson. So leads above this all count the same as having no rival.
MOST_LEAD = 0.02


def evidence(
    said: Speech, takes: Sequence[Speech], rivals: Sequence[Sequence[Speech]]
) -> dict[str, float]:
    """What the SVM is told of how `said` compares with the word's `takes` and with other words'."""
    takes = _likeliest(said, takes, MOST_TAKES)
    length = np.mean([len(said.features), np.median([len(take.features) for take in takes])])
    count = int(np.clip(length, SOUND_STEPS, MOST_STEPS))
    own = _steps([said], count)[0]
    costs = dtw.costs(own, _steps(takes, count))
    distances = dtw.distances(costs, PENALTY)
    order = np.argsort(distances)
    nearest, best = takes[order[0]], costs[..., order[0]]
    along = best[tuple(dtw.path(best, PENALTY).T)]
    lead = min((_nearest_of(own, rival) for rival in _close(said, rivals)), default=np.inf)
    return {
        "distance": float(distances[order[:2]].mean() + distances.min()) / 2,
        "over_backwards": float(dtw.distances(best[:, ::-1, None], PENALTY)[0] - distances.min()),
        "worst_part": float(ndimage.uniform_filter1d(along, SOUND_STEPS).max()),
        "lead": float(np.clip(lead - distances.min(), -0.15, MOST_LEAD)),
        "steps": float(np.log(len(nearest.features))),
        "other_length": abs(float(np.log(len(said.features) / len(nearest.features)))),
        "takes": float(np.log(min(len(takes), 4))),
    } | _same_sounds(said, nearest)


def _same_sounds(one: Speech, other: Speech) -> dict[str, float]:
    """Each take against the sounds heard in the other, as if those were its spelling."""
    found = []
    for said, model in ((one, other), (other, one)):
        symbols = tuple(SYMBOLS[n - 1] for n in decoding.likeliest(model.encoding.beliefs))
        found.append(spelled.Spelling.of_words([[symbols]]).decode(said))
    margins = [each.margins.clip(-spelled.MOST_MARGIN, spelled.MOST_MARGIN) for each in found]
    worst = sorted(float(each.min()) for each in margins)
    return {
        "worst_one_way": worst[0],
        "worst_both_ways": worst[1],
        "shortfall_a_sound": float(np.mean([each.shortfall / len(each.held) for each in found])),
    }


def _steps(takes: Sequence[Speech], count: int) -> Array:
    return unit(np.array([resample(take.features, count) for take in takes]))


def _nearest_of(own: Array, takes: Sequence[Speech]) -> float:
    return float(dtw.distances(dtw.costs(own, _steps(takes, len(own))), PENALTY).min())


def _likeliest(said: Speech, takes: Sequence[Speech], count: int) -> list[Speech]:
    return sorted(takes, key=lambda take: -float(take.outline @ said.outline))[:count]


def _close(said: Speech, rivals: Sequence[Sequence[Speech]]) -> list[list[Speech]]:
    likeliest = [_likeliest(said, takes, RIVAL_TAKES) for takes in rivals if takes]
    return sorted(likeliest, key=lambda takes: -float(takes[0].outline @ said.outline))[
        :MOST_RIVALS
    ]
