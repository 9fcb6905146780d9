"""What the judge answers, and how sure it must be."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    MATCH = "match"
    NO_MATCH = "no_match"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    probability: float  # that the lips match, calibrated for even odds
    nearest_reference: int  # which of the word's references the attempt is most like
    flaw: str | None = None  # the attempt's `flaw`, where poor video made the outcome unsure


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
# judge knows, the more wrong words come close, and the wider the band must be.
ONE_WORD = Band(0.26, 0.89)
LESSON = Band(0.39, 0.87)
APPROVED = Band(0.41, 0.79)
