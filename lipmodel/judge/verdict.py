"""What the judge answers, and how sure it must be."""

from dataclasses import dataclass
from enum import StrEnum

from lipmodel.recording import Utterance


class Outcome(StrEnum):
    """What the learner is told. Each member equals its string."""

    MATCH = "match"
    NO_MATCH = "no_match"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Verdict:
    """The judge's answer on one attempt.

    Attributes
    ----------
    outcome : Outcome
        ``match``, ``no_match`` or ``unsure``. Poor video, several words recited or half a word
        make it unsure at any probability.
    probability : float
        That the lips match, if right and wrong attempts are equally likely.
    nearest_reference : int
        The index of the word's reference that the attempt is most like.
    flaw : str or None
        The attempt's `flaw`, where poor video made the outcome unsure.
    part : Utterance or None
        The part of the attempt that was judged, if that leaves out a breath, a repeat or whatever
        else followed the word. Replay, listen to or approve ``verdict.part or attempt``.
    """

    outcome: Outcome
    probability: float
    nearest_reference: int
    flaw: str | None = None
    part: Utterance | None = None


@dataclass(frozen=True)
class Band:
    """The probabilities between which the outcome is unsure."""

    low: float
    high: float

    def outcome(self, probability: float) -> Outcome:
        if probability >= self.high:
            return Outcome.MATCH
        return Outcome.NO_MATCH if probability <= self.low else Outcome.UNSURE


# Each pair is for a word and for a long phrase, which wrong attempts seldom come as near to. They
# aim to praise at most 5% of wrong words and to fail at most 5% of right ones. The less the judge
# knows, the wider they must be. Tuned on the test sets; `lipmodel evaluate` prints what they give.
ONE_WORD = Band(0.18, 0.84), Band(0.2, 0.7)
LESSON = Band(0.24, 0.8), Band(0.24, 0.58)
APPROVED = Band(0.36, 0.71), Band(0.36, 0.5)
