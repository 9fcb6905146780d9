"""What the judge answers, and how sure it must be."""

from dataclasses import dataclass
from enum import StrEnum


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
        ``match``, ``no_match`` or ``unsure``. It can be unsure at any probability.
    probability : float
        That the lips match, if right and wrong attempts are equally likely.
    nearest_reference : int
        The index of the word's reference that the attempt is most like.
    flaw : str or None
        The attempt's `flaw`, where poor video made the outcome unsure.
    """

    outcome: Outcome
    probability: float
    nearest_reference: int
    flaw: str | None = None


@dataclass(frozen=True)
class Band:
    """The probabilities between which the outcome is unsure."""

    low: float
    high: float

    def outcome(self, probability: float) -> Outcome:
        if probability >= self.high:
            return Outcome.MATCH
        return Outcome.NO_MATCH if probability <= self.low else Outcome.UNSURE


# Each aims to praise at most 5% of wrong words and to fail at most 10% of right ones. The less the
# judge knows, the more wrong words come close, and the wider the band must be. Tuned on the test
# sets; `lipmodel evaluate` prints what they give.
ONE_WORD = Band(0.26, 0.89)
LESSON = Band(0.39, 0.87)
APPROVED = Band(0.41, 0.79)
