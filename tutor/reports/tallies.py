"""Counts of results, taken straight from the attempt log."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from tutor.accounts.models import User
from tutor.practice.models import COUNTED_AS, Attempt, Outcome, Voice
from tutor.reports.periods import Period

# Both are guesses.
LEAST_FOR_A_RATE = 4
HELP_BELOW_PERCENT = 50


@dataclass(slots=True)
class Tally:
    match: int = 0
    no_match: int = 0
    unsure: int = 0
    unusable: int = 0

    @classmethod
    def of(cls, parts: Iterable["Tally"]) -> "Tally":
        whole = cls()
        for part in parts:
            whole.match += part.match
            whole.no_match += part.no_match
            whole.unsure += part.unsure
            whole.unusable += part.unusable
        return whole

    @property
    def attempts(self) -> int:
        return self.decided + self.unsure + self.unusable

    @property
    def decided(self) -> int:
        return self.match + self.no_match

    @property
    def percent(self) -> int | None:
        """The match rate. Unsure and unusable attempts are no part of it."""
        return int(100 * self.match / self.decided + 0.5) if self.decided else None

    @property
    def is_struggling(self) -> bool:
        enough = self.decided >= LEAST_FOR_A_RATE
        return enough and 100 * self.match < HELP_BELOW_PERCENT * self.decided


def attempts_of(learners: Iterable[User], period: Period) -> QuerySet[Attempt]:
    return Attempt.objects.counted().filter(
        learner__in=[learner.pk for learner in learners],
        created_at__gte=period.start,
        created_at__lt=period.end,
    )


def by(attempts: QuerySet[Attempt], *fields: str) -> dict[tuple[Any, ...], Tally]:
    """A tally for each combination of `fields` that has attempts."""
    order = (Outcome.MATCH, Outcome.NO_MATCH, Outcome.UNSURE, Outcome.UNUSABLE)
    counts = {
        outcome.value: Count("result", filter=Q(result__in=COUNTED_AS[outcome]))
        for outcome in order
    }
    rows = attempts.values(*fields).annotate(**counts).values_list(*fields, *counts)
    return {row[: len(fields)]: Tally(*row[len(fields) :]) for row in rows}


@dataclass(slots=True)
class VoiceTally:
    """The second result of usable attempts. It is counted apart from the verdicts."""

    heard: int = 0
    silent: int = 0
    muted: int = 0
    too_noisy: int = 0
    out_of_step: int = 0
    not_checked: int = 0

    @classmethod
    def of(cls, parts: Iterable["VoiceTally"]) -> "VoiceTally":
        listed = list(parts)
        return cls(**{name: sum(getattr(part, name) for part in listed) for name in Voice.values})

    @property
    def decided(self) -> int:
        return self.heard + self.silent

    @property
    def percent(self) -> int | None:
        return int(100 * self.heard / self.decided + 0.5) if self.decided else None


def voices_by_learner(attempts: QuerySet[Attempt]) -> dict[UUID, VoiceTally]:
    usable = attempts.exclude(outcome=Outcome.UNUSABLE)
    tallies: dict[UUID, VoiceTally] = {}
    for learner, voice, count in usable.values_list("learner", "voice").annotate(Count("voice")):
        setattr(tallies.setdefault(learner, VoiceTally()), voice, count)
    return tallies
