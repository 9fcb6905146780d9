"""How large and how slow a learner's words usually are, against their references."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipmodel.coaching import pairing
from lipmodel.coaching.pairing import Pair
from lipmodel.recording import Utterance

Earlier = Sequence[tuple[Utterance, Sequence[Utterance]]]

# Set with scripts/bench hints.
USUAL_REACH = 0.1  # face sizes that most speakers' outer lips move apart
FOLLOWING = 0.7  # the power of the reference's reach that is expected; the rest is its own habit
LENGTH_SHARE = 0.3  # of slowness; a length depends on the cut, and the lips' speed does not
MOST_EARLIER = 6
DOUBT = 1  # a usual is the mean of the earlier attempts and of this many like the references
WIDEST_HABIT = 0.7  # to mumble or to drag every word is still a fault


def size(pair: Pair) -> float:
    """The log of how many times further the lips move apart than the reference leads to expect."""
    expected = USUAL_REACH * (pair.shown.reach / USUAL_REACH) ** FOLLOWING
    return float(np.log(pair.said.reach / expected))


def slowness(pair: Pair) -> float:
    """The log of how many times slower it is: by its length, and by how fast the lips change."""
    said, shown = (np.diff(x.utterance.pattern.places).mean() for x in (pair.said, pair.shown))
    longer = (pair.word.said.length + 1) / (pair.usual_length + 1)
    slower = (said + 1e-3) / (shown + 1e-3)
    return float(LENGTH_SHARE * np.log(longer) + (1 - LENGTH_SHARE) * np.log(slower))


@dataclass(frozen=True)
class Usual:
    """A learner's usual `size` and `slowness`, from `count` attempts."""

    size: float = 0.0
    slowness: float = 0.0
    count: int = 0

    @classmethod
    def of(cls, earlier: Earlier) -> "Usual":
        clear = [(take, known) for take, known in earlier if known and not take.flaw]
        found = [
            np.mean([(size(p), slowness(p)) for p in pairing.pairs(take, known[:2])], axis=0)
            for take, known in clear[:MOST_EARLIER]
        ]
        if not found:
            return cls()
        habit = np.sum(np.clip(found, -WIDEST_HABIT, 1.5 * WIDEST_HABIT), axis=0)
        usual_size, usual_slowness = (habit / (len(found) + DOUBT)).tolist()
        return cls(usual_size, usual_slowness, len(found))
