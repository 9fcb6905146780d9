"""Rulings counted beside the verdicts that they concern."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, QuerySet

from tutor.practice.models import Outcome, Ruling, Sound

Decision = Ruling.Decision
# The judge sees only lips, so "lips right, sound wrong" bears out a match.
LIPS_RIGHT = (Decision.RIGHT, Decision.SOUND_WRONG)


@dataclass(frozen=True)
class Agreement:
    counts: Counter[tuple[str, str]]  # by decision and the lips' verdict
    sound_counts: Counter[tuple[str, str]]  # by decision and the sound's

    @classmethod
    def of(cls, rulings: QuerySet[Ruling]) -> "Agreement":
        found = cls(Counter(), Counter())
        rows = rulings.values_list("decision", "attempt__outcome", "attempt__sound")
        for decision, lips, sound, count in rows.annotate(Count("pk")):
            found.counts[decision, lips] += count
            found.sound_counts[decision, sound] += count
        return found

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def compared(self) -> int:
        """Rulings on a firm verdict. "Not sure" neither agrees nor disagrees."""
        return self._sum(Decision, [Outcome.MATCH, Outcome.NO_MATCH])

    @property
    def agreed(self) -> int:
        wrong = [decision for decision in Decision if decision not in LIPS_RIGHT]
        return self._sum(LIPS_RIGHT, [Outcome.MATCH]) + self._sum(wrong, [Outcome.NO_MATCH])

    @property
    def sound_compared(self) -> int:
        firm = (Sound.MATCH, Sound.NO_MATCH)
        return sum(count for (_, sound), count in self.sound_counts.items() if sound in firm)

    @property
    def sound_agreed(self) -> int:
        """Only "right" bears out a match in sound. Any other ruling bears out "not yet"."""
        return sum(
            self.sound_counts[each, Sound.MATCH if each == Decision.RIGHT else Sound.NO_MATCH]
            for each in Decision
        )

    @property
    def by_decision(self) -> list[tuple[str, int]]:
        return [(str(decision.label), self._sum([decision], Outcome)) for decision in Decision]

    def _sum(self, decisions: Iterable[str], outcomes: Iterable[str]) -> int:
        return sum(self.counts[decision, outcome] for decision in decisions for outcome in outcomes)


def rulings_on(learners: Iterable[object], start: datetime, end: datetime) -> QuerySet[Ruling]:
    """The standing rulings on attempts made from `start` up to `end`."""
    return Ruling.objects.standing().filter(
        learner__in=learners,
        created_at__gte=start,  # follows from the rest, and lets the index do the work
        attempt__is_trial=False,
        attempt__created_at__gte=start,
        attempt__created_at__lt=end,
    )
